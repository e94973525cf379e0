import Emot.Verdict.Axioms
import Emot.Verdict.Gaps

/-! A file's own tests. They are put off until the code is known to be safe to run. -/

open Lean Elab Meta

namespace Emot.Verdict

structure Test where
  command : Syntax
  cursor : Cursor
  /-- In the blank task. -/
  line : Nat
  /-- What it evaluates or states, where that can be read off, and the place where this term has its meaning. -/
  subject : Option (Cursor × Expr)

def Test.isGuard (test : Test) : Bool := firstWord test.command == "#guard"

/-- The command under any `… in`. -/
partial def innermost (command : Syntax) : Syntax :=
  if command.isOfKind ``Parser.Command.in then innermost command[2]
  else if isGuardedMessages command then innermost command.getArgs.back!
  else command

/-- An `example` with no hole is a test too: nothing can rest on it. -/
def isTest (spans : Array Span) (command : Syntax) : Bool :=
  let isOwn := (leaves command).all fun leaf => !spans.any (·.holds leaf.start leaf.stop)
  let word := firstWord (innermost command)
  isOwn && (["#guard", "#eval", "#eval!", "example"].contains word
    || isGuardedMessages command && word.startsWith "#")

def closedTerm (term : Syntax) (type : Option Expr) : Command.CommandElabM Expr := Command.liftTermElabM do
  let term ← Term.elabTermEnsuringType term type
  Term.synthesizeSyntheticMVarsNoPostponing
  instantiateMVars term

def subjectOf (command : Syntax) : Command.CommandElabM (Option Expr) := do
  let inner := innermost command
  if (firstWord inner).startsWith "#eval" then return some (← closedTerm inner[1] none)
  if firstWord inner == "#guard" then return some (← closedTerm inner[1] (some (mkConst ``Bool)))
  let `($_:declModifiers example $signature:optDeclSig $_:declVal) := inner | return none
  let before ← getEnv
  Command.elabCommand (← named "test" (← `(example $signature:optDeclSig := sorry)))
  let isNew (info : ConstantInfo) := isExample info.name && !before.contains info.name
  return ((localConstants (← getEnv)).find? isNew).map (·.type)

/-- Set a test aside. Only a `#guard` must elaborate now, since it is later run as a term. -/
def putOff (input : Parser.InputContext) (cursor : Cursor) (command : Syntax) : M (Test × Array Note) := do
  let (term, after, notes) ← runAt input cursor do
    try subjectOf command catch error => logException error; pure none
  let test : Test := { command, cursor, line := lineOf input.fileMap (innermost command), subject := term.map (after, ·) }
  if test.isGuard then return (test, notes)
  return if notes.any (·.isError) || term.any (·.hasMVar) then ({ test with subject := none }, #[]) else (test, #[])

/-- Whether evaluating a term may meet a `sorry`. Proofs are not evaluated. -/
partial def runsSorry (term : Expr) : StateRefT NameSet UsesM Bool := do
  let env ← getEnv
  (← eraseProofs term).getUsedConstants.anyM fun name => do
    if !isLocal env name then return ← restsOnSorry name
    if (← get).contains name then return false
    modify (·.insert name)
    let twins := [name ++ `_unsafe_rec] ++ (Compiler.getImplementedBy? env name).toList
    (name :: twins).anyM fun name => match env.find? name with
      | some (.defnInfo info) => runsSorry (bodyOf env info)
      | some (.opaqueInfo info) => runsSorry info.value
      | _ => pure false

/-- Whether a test may depend on a `sorry`, and so cannot run yet. -/
def Test.waits (test : Test) : M Bool :=
  match test.subject with
  | some (cursor, term) =>
    inspect cursor ((if test.isGuard then (runsSorry term).run' {} else termRestsOnSorry term).run' {})
  | none => inspect test.cursor do ((localConstants (← getEnv)).anyM (restsOnSorry ·.name)).run' {}

/-- What the left side of a failed `a = b` or `a == b` came to, if it can be shown. -/
unsafe def actualValue (term : Expr) : MetaM String := do
  let claim := if term.isAppOfArity ``Decidable.decide 2 then term.appFn!.appArg! else term
  unless claim.isAppOfArity ``Eq 3 || claim.isAppOfArity ``BEq.beq 4 do return ""
  try
    let text ← evalExpr String (mkConst ``String) (← mkAppM ``reprStr #[claim.appFn!.appArg!]) (safety := .unsafe)
    return s!" (the code gives {text})"
  catch _ => return ""

/-- Refuses a test that fails. Says whether it passed only by a `sorry`. -/
unsafe def Test.run (input : Parser.InputContext) (test : Test) : M Bool := do
  let fail (why : String) : M Unit :=
    refuse "tests" s!"A test fails: {(test.command.unsetTrailing.reprint).getD ""}{why}"
  if let (true, some (cursor, term)) := (test.isGuard, test.subject) then
    let problem ← inspect cursor do
      try if ← evalExpr Bool (mkConst ``Bool) term (safety := .unsafe) then return none else some <$> actualValue term
      catch error => return some s!" ({← error.toMessageData.toString})"
    problem.forM fail
    return false
  let (command, _, _) ← runAt input test.cursor (named "test" test.command)
  let (after, notes) ← elaborate input test.cursor command
  (notes.find? (·.isError)).forM fun note => fail s!" ({note.text})"
  return !(← inspect after (gapsOf input.fileMap test.command (newConstants test.cursor after) notes)).isEmpty

end Emot.Verdict
