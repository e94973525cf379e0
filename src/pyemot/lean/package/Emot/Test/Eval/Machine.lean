module
public meta import Emot.Test.Eval.Value
/- Running code with fuel, so that no function, however slow or deep, holds up the search. -/
public meta section
namespace Emot.Testing

inductive Routine where
  /-- Not translated until it is first called. -/
  | pending
  | code (body : Code)
  | primitive (run : Array Val → Except Val Val)
  deriving Inhabited

structure Machine where
  routines : IO.Ref (Array Routine)
  /-- Translates a pending routine. -/
  load : Nat → BaseIO Unit
  fuel : IO.Ref Nat
  /-- Whether the run took a sample for the whole of what a quantifier ranges over. -/
  doubt : IO.Ref Bool

namespace Machine

@[inline] def spend (m : Machine) (x : BaseIO Val) : BaseIO Val := do
  let fuel ← m.fuel.get
  if fuel == 0 then return .unknown
  m.fuel.set (fuel - 1)
  x

mutual
/-- Whether two values are equal. A difference anywhere settles it, even if other parts are not known. -/
partial def equal (m : Machine) (depth : Nat) : Val → Val → BaseIO Val
  | .con s xs, .con t ys =>
    if s != t then return .no else if depth == 0 then return .unknown
    else m.spend (equalFrom m (depth - 1) xs ys 0 .yes)
  | .num a, .num b => return .ofBool (a == b)
  | .text a, .text b => return .ofBool (a == b)
  | .erased, .erased => return .yes
  | a@(.hole ..), _ => return a
  | _, b => return b.blocked

partial def equalFrom (m : Machine) (depth : Nat) (xs ys : Array Val) (i : Nat) (sofar : Val) : BaseIO Val := do
  if i ≥ xs.size then return sofar
  match ← equal m depth xs[i]! (ys.getD i .unknown) with
  | .con 0 _ => return .no
  | answer => equalFrom m depth xs ys (i + 1) (if sofar.isTrue then answer else sofar)
end

partial def lookup (m : Machine) (depth : Nat) (keys results : Array Val) (other x : Val) (i := 0) : BaseIO Val := do
  if i ≥ keys.size then return other
  match ← m.equal depth x keys[i]! with
  | .con 0 _ => lookup m depth keys results other x (i + 1)
  | .con .. => return results[i]!
  | v => return v

mutual
partial def eval (m : Machine) (depth : Nat) (slots : Array Val) : Code → BaseIO Val
  | .slot i => return slots.getD i .unknown
  | .value v => return v
  | .con tag fields => return .con tag (← evalAll m (depth - 1) slots fields 0 #[])
  | .cases subject branches => do
    match ← eval m (depth - 1) slots subject with
    | .con tag fields => eval m depth (if fields.isEmpty then slots else slots ++ fields) (branches.getD tag default)
    | v => return v.blocked
  | code@(.call index arguments) => do
    if depth == 0 then return .unknown
    m.spend do
      match (← m.routines.get)[index]! with
      | .code body => eval m depth (← evalAll m (depth - 1) slots arguments 0 #[]) body
      | .primitive run => match run (← evalAll m (depth - 1) slots arguments 0 #[]) with | .ok v | .error v => return v
      | .pending => do m.load index; eval m depth slots code
  | .field i subject => do
    match ← eval m (depth - 1) slots subject with
    | .con _ fields => return fields.getD i .unknown
    | v => return v.blocked
  | .arithmetic operation a b => do
    match ← eval m (depth - 1) slots a, ← eval m (depth - 1) slots b with
    | .num x, .num y => return (operation x y).elim .unknown .num
    | .num _, v | v, _ => return v.blocked
  | .compare relation a b => do
    match ← eval m (depth - 1) slots a, ← eval m (depth - 1) slots b with
    | .num x, .num y => return .ofBool (relation x y)
    | .num _, v | v, _ => return v.blocked
  | .equal a b => do m.equal depth (← eval m (depth - 1) slots a) (← eval m (depth - 1) slots b)
  | .bind value body => do eval m depth (slots.push (← eval m (depth - 1) slots value)) body
  | .lambda arity body => return .closure arity body slots
  | .apply f arguments => do
    apply m (depth - 1) (← eval m (depth - 1) slots f) (← evalAll m (depth - 1) slots arguments 0 #[]) 0
  | .junction tag a b => do
    match ← eval m (depth - 1) slots a with
    | first@(.con found _) => if found == tag then return first else eval m depth slots b
    | first => match ← eval m (depth - 1) slots b with
      | second@(.con found _) => return if found == tag then second else first.blocked
      | second => return if first matches .hole .. then first else second.blocked
  | .any whole bag body => do
    match ← eval m (depth - 1) slots bag with
    | .con _ members => anyFrom m (depth - 1) slots whole members body 0 .no
    | v => return v.blocked
  | .gather whole bag body => do
    unless whole do m.doubt.set true
    match ← eval m (depth - 1) slots bag with
    | .con _ members => gatherFrom m (depth - 1) slots members body 0 #[]
    | v => return v.blocked

partial def evalAll (m : Machine) (depth : Nat) (slots : Array Val) (codes : Array Code) (i : Nat)
    (done : Array Val) : BaseIO (Array Val) := do
  if h : i < codes.size then evalAll m depth slots codes (i + 1) (done.push (← eval m depth slots codes[i]))
  else return done

/-- Apply `f` to the arguments from position `i` on. -/
partial def apply (m : Machine) (depth : Nat) (f : Val) (arguments : Array Val) (i : Nat) : BaseIO Val := do
  if i ≥ arguments.size then return f
  if depth == 0 then return .unknown
  let x := arguments[i]!
  match f with
  | .closure 1 body slots => apply m depth (← m.spend (eval m (depth - 1) (slots.push x) body)) arguments (i + 1)
  | .closure missing body slots => apply m depth (.closure (missing - 1) body (slots.push x)) arguments (i + 1)
  | .table keys results other => apply m depth (← m.lookup depth keys results other x) arguments (i + 1)
  | v => return v.blocked

partial def anyFrom (m : Machine) (depth : Nat) (slots : Array Val) (whole : Bool) (members : Array Val)
    (body : Code) (i : Nat) (sofar : Val) : BaseIO Val := do
  if i ≥ members.size then
    unless whole do m.doubt.set true
    return sofar
  match ← m.spend (eval m depth (slots.push members[i]!) body) with
  | .con 1 _ => return .yes
  | answer => anyFrom m depth slots whole members body (i + 1) (if sofar.isFalse then answer else sofar)

partial def gatherFrom (m : Machine) (depth : Nat) (slots members : Array Val) (body : Code) (i : Nat)
    (found : Array Val) : BaseIO Val := do
  if i ≥ members.size then return .con 0 found
  match ← m.spend (eval m depth (slots.push members[i]!) body) with
  | .con _ more => gatherFrom m depth slots members body (i + 1) (found ++ more)
  | v@(.hole ..) => return v
  | _ => do m.doubt.set true; gatherFrom m depth slots members body (i + 1) found
end

end Machine
end Emot.Testing
