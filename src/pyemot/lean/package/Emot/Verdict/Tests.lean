import Emot.Verdict.Guard
import Emot.Verdict.Axioms
import Emot.Verdict.Meaning

/-! A file's own tests. They are put off until the code is known to be safe to run. -/

open Lean Elab Meta

namespace Emot.Verdict

structure Test where
  command : Syntax
  cursor : Cursor
  /-- What it evaluates or states, where that can be read off, and the place where this term has its meaning. -/
  subject : Option (Cursor × Expr)

def Test.isGuard (test : Test) : Bool := firstWord test.command == "#guard"

/-- An `example` leaves nothing behind to audit, so it gets a name. A linter would warn of a `def` for a proof. -/
partial def named (label : String) (command : Syntax) : Command.CommandElabM Syntax := do
  if command.isOfKind ``Parser.Command.in then return command.setArg 2 (← named label command[2])
  match command with
  | `($_:declModifiers example $signature:optDeclSig $value:declVal) =>
    let name := mkIdentFrom command (Name.mkSimple s!"example {label}")
    withRef command `(private noncomputable abbrev $name:ident $signature:optDeclSig $value:declVal)
  | _ => return command

def isExample (name : Name) : Bool := ((parts name).getLast?.getD "").startsWith "example "

/-- The command under any `… in`. -/
partial def innermost (command : Syntax) : Syntax :=
  if command.isOfKind ``Parser.Command.in then innermost command[2]
  else if command.isOfKind `Lean.guardMsgsCmd then innermost command.getArgs.back!
  else command

/-- An `example` with no hole is a test too: nothing can rest on it. -/
def isTest (spans : Array Span) (command : Syntax) : Bool :=
  let isOwn := (leaves command).all fun leaf => !spans.any (·.holds leaf.start leaf.stop)
  let word := firstWord (innermost command)
  isOwn && (["#guard", "#eval", "#eval!", "example"].contains word
    || command.isOfKind `Lean.guardMsgsCmd && word.startsWith "#")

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
  let test : Test := { command, cursor, subject := term.map (after, ·) }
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

unsafe def testProblem (input : Parser.InputContext) (test : Test) : M (Option String) := do
  let source := (test.command.unsetTrailing.reprint).getD ""
  match test.isGuard, test.subject with
  | true, some (cursor, term) => inspect cursor do
    try
      if ← evalExpr Bool (mkConst ``Bool) term (safety := .unsafe) then return none
      return some (source ++ (← actualValue term))
    catch error => return some s!"{source} ({← error.toMessageData.toString})"
  | _, _ =>
    let (_, notes) ← elaborate input test.cursor test.command
    return (notes.find? (·.isError)).map fun note => s!"{source} ({note.text})"

end Emot.Verdict
