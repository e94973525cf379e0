module
public meta import Emot.Prove.Search
/- A proof with its lemmas inside it, as `have`s, for a suggestion that replaces one tactic. -/
public meta section
namespace Emot.Prove
open Lean Meta Elab

/-- A `have` has no universe variables, so a lemma's leading `{α}` may need to be told its universe. -/
def atType (body : String) : String :=
  match body.splitOn "}" with
  | first :: rest => if first.startsWith " {" && !first.contains ':' then "}".intercalate (s!"{first} : Type" :: rest) else body
  | [] => body

/-- Ways to write the proof as one block. `grind` refuses a hypothesis's name, but takes it with `@` or by itself. -/
def inlinings (proof : Proof) (width : Nat) : CoreM (Array String) := do
  let copies ← libraryFor proof
  let names := (copies.map (·.name) ++ proof.lemmas.map (·.name)).map Name.mkSimple
  let special ← copies.mapM fun l => return if (← getConstInfo l.declaration).levelParams.isEmpty then l.body else atType l.body
  let explicit (item : Syntax) (name : Name) := withTerm item (mkNode ``Parser.Term.explicit #[mkAtom "@", mkIdent name])
  distinct <$> #[fun _ _ => none, fun item name => some (explicit item name)].flatMapM fun (change : Syntax → Name → Option Syntax) => do
    let changed := Script.map <| mapItems fun tactic items => if !tactic.isOfKind ``Parser.Tactic.grind then items else
      items.filterMap fun item => ((itemName? item).filter names.contains).elim item (change item)
    let own ← proof.lemmas.mapM fun l => return s!"have {l.name}{← { l with script := changed l.script }.body width}"
    let text ← (changed proof.script).text width
    return #[copies.map (·.body), special].map fun bodies =>
      lines ((copies.zipWith (s!"have {·.name}{·}") bodies ++ own).push text)

/-- Whether `text` closes the goal as the user's file stands: with none of our names, and no universe left open. -/
def compilesHere (goal : MVarId) (text : String) (heartbeats : Nat) : TermElabM Bool := do
  let saved ← Term.saveState
  let closed ← guarded heartbeats do
    let before ← instantiateMVars (← mkForallFVars (← getLCtx).getFVars (← goal.getType))
    let left ← Tactic.run goal (Tactic.withoutRecover ((← (← parseBlock text).getDM failure).forM (Tactic.evalTactic ·)))
    let term ← instantiateMVars (.mvar goal)
    guard (left.isEmpty && !term.hasSyntheticSorry && (before.hasMVar || !term.hasMVar))
  saved.restore
  return closed.isSome

/-- `block` as it must be written in the place of a tactic that has `before` and `after` it on its line. -/
def laidOut (block before after : String) : String :=
  let shifted (columns : Nat) (text : String) := text.replace "\n" ("\n".pushn ' ' columns)
  let margin := (before.toList.takeWhile fun c => c == ' ' || c == '·').length
  let last := after.trimAscii.isEmpty || after.trimAscii.startsWith "--"
  if !block.contains '\n' then block
  else if last && margin == before.length then shifted margin block
  else if last && before.endsWith ":= by " then shifted (margin + 2) s!"\n{block}"
  else s!"({shifted (before.length + 1) block})"

end Emot.Prove
