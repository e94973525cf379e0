import Emot.Prove.Quick
import Emot.Prove.Scripts
import Emot.Prove.Search
import Emot.Prove.Signature
/- Lemmas that were proved in other files, about the same definitions under any names. -/
namespace Emot
open Lean Meta Elab

deriving instance ToJson, FromJson for Lemma

structure Recall where
  /-- Each is a lemma after those that it uses, in JSON, with `«#signature»` for the project's names. -/
  kept : Array String := #[]
  /-- How many are put in scope. -/
  most := 24
  deriving TypeName

def placeholder (signature : UInt64) : String := s!"«#{signature}»"

/-- `text` with each of its words changed. -/
def mapWords (f : String → String) (text : String) : String :=
  let (done, word) := text.foldl (init := ("", "")) fun (done, word) c =>
    if isIdRest c then (done, word.push c) else ((done ++ f word).push c, "")
  done ++ f word

/-- The goal and its proof as a lemma, unless it rests on theorems that another file would not have. -/
def asLemma (goal : MVarId) (proof : Proof) : TermElabM (Option Lemma) := goal.withContext do
  let some declaration := (← Term.getDeclName?).filter (·.isStr) | return none
  let named := words proof.text ++ proof.lemmas.flatMap (words ·.proof)
  if (← projectTheorems).any fun info => info.name.isStr && named.contains info.name.getString! then return none
  let locals ← (← getLCtx).getFVars.filterM fun x => return !(← x.fvarId!.getDecl).isImplementationDetail
  let names ← locals.mapM fun x => do if (← x.fvarId!.getUserName).hasMacroScopes then pure "_" else nameOf x
  let start := if names.isEmpty then "" else s!"intro {spaces names}"
  let statement ← source (← mkForallFVars locals (← goal.getType))
  return some { name := s!"{declaration.getString!}_lemma", statement, proof := lines #[start, proof.text] }

/-- What the memory may keep of a proof about recursive functions: its lemmas, and the goal itself. -/
def toKeep (goal : MVarId) (proof : Proof) : TermElabM (Array String) := goal.withContext do
  let view ← View.of goal
  if view.recursive.isEmpty then return #[]
  let some known ← attempt (signatures view.all) | return #[]
  let lemmas := proof.lemmas ++ (← asLemma goal proof).toArray
  let general (word : String) := (known.find? (·.1 == word)).elim word (placeholder ·.2)
  let rename (word : String) :=
    if lemmas.any (·.name == word) then "_".intercalate ((word.splitOn "_").map general) else general word
  let abstract (l : Lemma) : Lemma :=
    ⟨mapWords rename l.name, mapWords rename l.binders, mapWords rename l.statement, mapWords rename l.proof⟩
  lemmas.mapM fun l => do
    let group ← Minimise.usedLemmas { text := l.name, lemmas } pure
    return (toJson (group.map abstract)).compress

/-- The remembered lemmas about just the goal's definitions, in the file's own names. -/
def recalledFor (goal : MVarId) : SearchM (Array Lemma) := do
  let recalled ← limitsOf Recall
  let known ← signatures (← View.of goal).all
  let mut found : Array Lemma := #[]
  for text in recalled.kept do
    if found.size ≥ recalled.most then break
    let named := known.foldl (fun text (name, own) => text.replace (placeholder own) name) text
    if named == text || (named.splitOn "«#").length > 1 then continue
    let .ok (group : Array Lemma) := Json.parse named >>= fromJson? | continue
    let new := group.filter fun l => !found.any fun other => other.name == l.name && other.statement == l.statement
    let usable (l : Lemma) : SearchM Bool := do
      if found.any (·.name == l.name) || (← inScope l.name) then return false
      [l, { l with proof := "skip" }].allM fun form => passesGuard s!"have {form.name}{form.body}"
    if ← new.allM usable then found := found ++ new
  return found

/-- Assume the remembered lemmas, look for a short proof, and then check the lemmas that it uses. -/
@[emot_strategy] def recalledLemmas : Strategy where
  name := "recalled-lemmas"
  phase := .thorough
  priority := 200
  weight := 2
  applies goal := return !(← View.of goal).recursive.isEmpty
  run goal := do
    if (← limitsOf Recall).kept.isEmpty then return none
    let found ← withoutTrace do
      let lemmas ← (← recalledFor goal).filterM fun l => { l with proof := "sorry" }.declare
      if lemmas.isEmpty then return none
      let some proof ← quick.run goal | return none
      let text ← Minimise.block goal proof.text
      return some { text, lemmas := ← Minimise.usedLemmas { text, lemmas } pure : Proof }
    let some proof := found | return none
    return if ← Minimise.checks goal proof then some proof else none

end Emot
