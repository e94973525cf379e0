import Emot.Prove.Rules
import EmotTest.Harness
/- Claims about a small language, which hold by induction only once they speak of whatever follows. -/
set_option maxHeartbeats 40000

inductive Sum' | num (n : Nat) | plus (a b : Sum')
inductive Op | push (n : Nat) | add

def Sum'.value : Sum' → Nat
  | .num n => n
  | .plus a b => a.value + b.value

def Sum'.code : Sum' → List Op
  | .num n => [.push n]
  | .plus a b => a.code ++ b.code ++ [.add]

def Op.run : Op → List Nat → Option (List Nat)
  | .push n, stack => some (n :: stack)
  | .add, b :: a :: stack => some ((a + b) :: stack)
  | _, _ => none

def runAll : List Op → List Nat → Option (List Nat)
  | [], stack => some stack
  | op :: ops, stack => do runAll ops (← op.run stack)

example (e : Sum') : runAll e.code [] = some [e.value] := by search_proves

inductive Reduces : Sum' → Sum' → Prop
  | add : Reduces (.plus (.num a) (.num b)) (.num (a + b))
  | left : Reduces a a' → Reduces (.plus a b) (.plus a' b)
  | right : Reduces b b' → Reduces (.plus (.num a) b) (.plus (.num a) b')

example (e : Sum') : (∃ n, e = .num n) ∨ ∃ e', Reduces e e' := by search_proves

def quote : List Char → List Char
  | [] => []
  | ',' :: cs => '\\' :: 'c' :: quote cs
  | '\\' :: cs => '\\' :: '\\' :: quote cs
  | c :: cs => c :: quote cs

example (cs : List Char) : ',' ∉ quote cs := by search_proves

structure Api where
  quote : List Char → List Char
  run : List Op → List Nat → Option (List Nat)

def api : Api := { quote, run := runAll }
def Grows (api : Api) : Prop := ∀ cs, cs.length ≤ (api.quote cs).length

example : Grows api := by search_proves

def Sum'.depth? (most : Nat) : Sum' → Option Nat
  | .num _ => some 0
  | .plus a b => do
    let deeper := max (← a.depth? most) (← b.depth? most)
    if deeper < most then some (deeper + 1) else none

def Sum'.small? : Sum' → Option Nat
  | .num n => some n
  | .plus a b => match a.small?, b.small? with
    | some x, some y => some (x + y)
    | _, _ => none

example (e : Sum') (h : e.depth? most = some d) : ∃ n, e.small? = some n := by search_proves
