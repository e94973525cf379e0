import Emot.Prove.Search
/- A proof with its lemmas inside it, as `have`s, for a suggestion that replaces one tactic. -/
namespace Emot
open Lean Meta Elab Steps

/-- A `have` has no universe variables, so a lemma's leading `{α}` may need to be told its universe. -/
def atType (body : String) : String :=
  match splitAt "}" body with
  | some (first, rest) => if first.startsWith " {" && !first.contains ':' then first ++ " : Type}" ++ rest else body
  | none => body

/-- Ways to write the proof as one block. `grind` refuses a hypothesis's name, but takes it with `@` or by itself. -/
def inlinings (proof : Proof) : CoreM (Array String) := do
  let copies ← (← libraryFor proof).mapM fun l => do
    let polymorphic := !(← getConstInfo l.declaration).levelParams.isEmpty
    return (l.name, l.body, if polymorphic then atType l.body else l.body)
  let all := copies ++ proof.lemmas.map fun l => (l.name, l.body, l.body)
  let localName (item : String) := (words item).back?.filter fun name => all.any (·.1 == name) && !item.contains '.'
  let dropped (item : String) := if (localName item).isSome then none else some item
  let quoted (item : String) := some ((localName item).elim item fun name => item.replace name s!"@{name}")
  let general := all.map fun (name, body, _) => s!"have {name}{body}"
  let special := all.map fun (name, _, body) => s!"have {name}{body}"
  return distinct <| #[dropped, quoted].flatMap fun f =>
    #[general, special].map fun haves => mapGrindLemmas f (lines (haves.push proof.text))

/-- Whether `text` closes the goal as the user's file stands: with none of our names, and no universe left open. -/
def compilesHere (goal : MVarId) (text : String) (heartbeats : Nat) : TermElabM Bool := do
  let saved ← Term.saveState
  let closed ← guarded heartbeats do
    let before ← instantiateMVars (← mkForallFVars (← getLCtx).getFVars (← goal.getType))
    let left ← Tactic.run goal (Tactic.withoutRecover (Tactic.evalTactic (← parseTactics text)))
    let term ← instantiateMVars (.mvar goal)
    guard (left.isEmpty && !term.hasSyntheticSorry && (before.hasMVar || !term.hasMVar))
  saved.restore
  return closed.isSome

/-- `block` as it must be written in the place of a tactic that has `before` and `after` it on its line. -/
def laidOut (block before after : String) : String :=
  let shifted (columns : Nat) (text : String) := text.replace "\n" ("\n".pushn ' ' columns)
  let margin := (before.toList.takeWhile fun c => c == ' ' || c == '·').length
  let last := trimStart after == "" || (trimStart after).startsWith "--"
  if !block.contains '\n' then block
  else if last && margin == before.length then shifted margin block
  else if last && before.endsWith ":= by " then shifted (margin + 2) s!"\n{block}"
  else s!"({shifted (before.length + 1) block})"

end Emot
