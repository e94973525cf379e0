import Emot.Core.Source
/- A proof's text as its layout divides it, and the simpler forms of one tactic. -/
namespace Emot.Steps

def dropChars (n : Nat) (text : String) : String := (text.toList.drop n).foldl String.push ""

/-- The inverse of `indented`. -/
def dedented (text : String) : String := text.replace "\n  " "\n"

/-- The text before the first `separator` and after it. -/
def splitAt (separator text : String) : Option (String × String) :=
  match text.splitOn separator with
  | before :: next :: rest => some (before, separator.intercalate (next :: rest))
  | _ => none

/-- The tactics of a block. An indented line or an alternative belongs to the one above it. -/
def split (block : String) : List String :=
  let add (steps : Array String) (line : String) :=
    let continues := !steps.isEmpty && (line.startsWith " " || line.startsWith "|")
    if continues then steps.modify (steps.size - 1) (s!"{·}\n{line}") else steps.push line
  ((block.splitOn "\n").foldl add #[]).toList

/-- The block after `marker`, which starts on the same line or on the next. -/
def blockAfter (marker step : String) : Option String :=
  if step.startsWith s!"{marker}\n" then some (dropChars (marker.length + 1) (dedented step))
  else if step.startsWith s!"{marker} " then some (dropChars (marker.length + 1) (dedented step))
  else none

/-- `marker`, then a block. -/
def withBlock (marker block : String) : String :=
  if block.contains '\n' then s!"{marker}\n  {indented block}" else s!"{marker} {block}"

/-- `… with` and each alternative's pattern and block. -/
def alternatives (step : String) : Option (String × List (String × String)) := do
  let head :: first :: rest := step.splitOn "\n| " | none
  let cases ← (first :: rest).mapM fun text => do
    let (pattern, _) ← splitAt "=>" text
    return (s!"| {pattern}=>", ← blockAfter s!"{pattern}=>" text)
  return (head, cases)

def trimStart (text : String) : String := (text.toList.dropWhile (·.isWhitespace)).foldl String.push ""

/-- The first list of lemmas that follows one of the words, with the text before it and after it. -/
partial def firstList (tactics : List String) (text : String) : Option (String × List String × String) := do
  let (before, rest) ← splitAt " [" text
  let (inside, after) ← splitAt "]" rest
  if (words before).back?.any tactics.contains && !inside.contains '[' then return (before, inside.splitOn ",", after)
  let (between, items, after) ← firstList tactics rest
  return (s!"{before} [{between}", items, after)

def listText (items : List String) : String :=
  if items.isEmpty then "" else s!" [{trimStart (",".intercalate items)}]"

/-- `text` without one of the lemmas that it gives a tactic, for each of them. -/
partial def withFewerLemmas (text : String) : List String := Id.run do
  let some (before, items, after) := firstList ["simp", "simp_all", "grind", "only"] text | return []
  return (List.range items.length).reverse.map (fun i => before ++ listText (items.eraseIdx i) ++ after) ++
    (withFewerLemmas after).map (before ++ listText items ++ ·)

/-- `text` with each lemma that it gives `grind` changed or dropped. -/
partial def mapGrindLemmas (f : String → Option String) (text : String) : String :=
  match firstList ["grind"] text with
  | some (before, items, after) => before ++ listText (items.filterMap f) ++ mapGrindLemmas f after
  | none => text

/-- Tactics that say less, or that lean on less, than `text`. -/
def simpler (text : String) : List String :=
  let chained := text.splitOn " <;> "
  let shorter := if chained.length == 1 then [] else
    (List.range chained.length).map fun i => " <;> ".intercalate (chained.eraseIdx i)
  let special := (splitAt " generalizing " text).toList.filterMap fun (before, rest) =>
    match splitAt " <;> " rest with
    | some (_, after) => some s!"{before} <;> {after}"
    | none => if rest.contains '\n' then none else some before
  let plainer := [("decide +kernel", "decide"), ("decide +kernel", "rfl"), ("simp_all", "simp")]
  (plainer.map (fun ((a, b) : String × String) => text.replace a b) ++ shorter ++ special ++
    withFewerLemmas text).filter (· != text)

end Emot.Steps
