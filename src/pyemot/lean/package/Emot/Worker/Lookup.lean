import Emot.Verdict.Guard

/-! What the imported libraries offer: their lemmas, by the words of their names, and their tactics. -/

open Lean Meta

namespace Emot.Verdict

def isPublicLemma (env : Environment) (info : ConstantInfo) : Bool :=
  info matches .thmInfo _ && !info.name.isInternalDetail && !isPrivateName info.name
    && !Linter.isDeprecated env info.name && !(parts info.name).any fun part =>
      part.startsWith "inst" || ["Lean", "Internal", "Tactic", "Linear", "inj", "injEq", "sizeOf_spec"].contains part

/-- A name's runs of letters and digits, in lower case. -/
def wordsOf (name : Name) : List String :=
  let spaced := (toString name).map fun c => if c.isAlphanum then c.toLower else ' '
  (spaced.splitOn " ").filter (· != "")

/-- For each word, the lemmas that have it in their names. A process works this out at its first look-up. -/
abbrev Vocabulary := Std.HashMap String (List Name)

def vocabularyOf (env : Environment) : Vocabulary :=
  env.constants.fold (init := {}) fun found name info =>
    if isPublicLemma env info then
      (wordsOf name).eraseDups.foldl (fun found word => found.insert word (name :: found.getD word [])) found
    else found

/-- How many lemmas are ranked in full, of those that share most with a query. -/
def shortlist := 600

def bestOf (most : Nat) (scored : Array (Name × Float)) : Array (Name × Float) :=
  (scored.qsort fun a b => a.2 > b.2 || a.2 == b.2 && a.1.quickLt b.1).extract 0 most

/-- The lemmas among `names`, and then those that fit the words best. A rare word counts more than a common one.
A lemma's name spells its statement, so one that says much that the query does not is about something else. -/
def lookUp (env : Environment) (vocabulary : Vocabulary) (words names : Array String) (most : Nat) : Array String :=
  let weighed := words.map fun word => (word, Float.log (100000 / ((vocabulary.getD word []).length + 1).toFloat + 1))
  let shared : Std.HashMap Name Float := weighed.foldl (init := {}) fun shared (word, weight) =>
    (vocabulary.getD word []).foldl (fun shared name => shared.insert name (shared.getD name 0 + weight)) shared
  let coverage (name : Name) :=
    let own := (wordsOf name).filter (!["of", "eq", "iff", "self"].contains ·)
    ((own.filter words.contains).length.toFloat + 0.5) / (own.length.toFloat + 0.5)
  let stated (name : Name) :=
    let used := (((env.find? name).map (·.type.getUsedConstants)).getD #[]).toList.flatMap wordsOf
    weighed.foldl (fun sum (word, weight) => if used.contains word then sum + weight / 4 else sum) 0
  let near := bestOf shortlist (shared.toArray.map fun (name, score) => (name, score * coverage name))
  let best := bestOf most (near.map fun (name, score) => (name, score + stated name * coverage name))
  let exact := (names.map (·.toName)).filter fun name => (env.find? name).any (isPublicLemma env)
  ((distinct (exact ++ best.map (·.1))).extract 0 most).map toString

def statementOf (name : Name) : MetaM String := do
  unless (← getEnv).contains name do return ""
  return (← PrettyPrinter.ppSignature name).fmt.pretty 10000

def isTactic (env : Environment) (text : String) : Bool :=
  (Parser.runParserCategory env `tactic text).toBool

end Emot.Verdict
