module
public meta import Emot.Core.Source
/- Printing programs as a person writes them: `xs.map f`, `i.val`, `n + 1`. -/
public meta section
namespace Emot
open Lean Meta PrettyPrinter.Delaborator SubExpr

/-- While this option is on, and `source` has not had to ask for the types of numerals. -/
def readableOption : Name := `pp.emot.readable

def whenReadable : DelabM Unit := do
  let options ← getOptions
  guard (options.getBool readableOption && !options.getBool `pp.numericTypes)

/-- Lean's own printer puts an argument before the dot only if it is the first. -/
@[delab app] def delabDotted : Delab := do
  whenReadable
  let e ← getExpr
  let .const name@(.str space field) _ := e.getAppFn | failure
  guard ([``List, ``Array, ``Option, `Vector].contains space && !(← isConstructorApp e))
  let (written, receiver) ← forallTelescope (← getConstInfo name).type fun xs _ => do
    let written ← (Array.range e.getAppNumArgs).filterM fun i =>
      xs[i]?.elim (pure true) fun x => return (← x.fvarId!.getBinderInfo).isExplicit
    return (written, ← written.findM? fun i => xs[i]?.elim (pure false) fun x => return (← inferType x).isAppOf space)
  let some receiver := receiver | failure
  guard (written[0]? != some receiver && !(e.getArg! receiver).isAppOf ``List.nil)
  let others ← (written.erase receiver).mapM (withNaryArg · delab)
  `($(← withNaryArg receiver delab).$(mkIdent (.mkSimple field)):ident $others*)

@[delab app.Nat.succ] def delabSuccessor : Delab := do
  guard ((← getOptions).getBool readableOption && (← getExpr).getAppNumArgs == 1)
  `($(← withAppArg delab) + 1)

@[delab app.Fin.val, delab app.Subtype.val] def delabValue : Delab := do
  whenReadable
  let e ← getExpr
  guard (e.isAppOfArity ``Fin.val 2 || e.isAppOfArity ``Subtype.val 3)
  `($(← withAppArg delab).$(mkIdent `val):ident)

/-- Source as an argument: in brackets, unless all its spaces are inside some. -/
def parenthesised (text : String) : String :=
  let step (state : Nat × Bool) (c : Char) : Nat × Bool :=
    if "([{⟨".contains c then (state.1 + 1, state.2) else if ")]}⟩".contains c then (state.1 - 1, state.2)
    else (state.1, state.2 || state.1 == 0 && (c.isWhitespace || "-!¬".contains c))
  if (text.foldl step (0, false)).2 then s!"({text})" else text

/-- `e` without the detours that reading it off a spec leaves. -/
def tidied (e : Expr) : MetaM Expr := Core.transform e (post := fun t => pure <| .done <|
  match_expr t with
  | Decidable.decide p _ =>
    match p.eq? with
    | some (_, a, b) => if a.isConstOf ``true then b else if b.isConstOf ``true then a else t
    | none => t
  | Fin.mk _ number _ => if number.isAppOfArity ``Fin.val 2 && number.getArg! 0 == t.getArg! 0 then number.appArg! else t
  | _ => t)

end Emot
