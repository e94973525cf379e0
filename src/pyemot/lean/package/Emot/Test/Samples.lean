/- Small random values for running a spec. Seeded, so that a search repeats exactly. -/
namespace Emot

/-- What the values of one test have in common, so that usual preconditions are often met. -/
structure Style where
  size : Nat
  spread : Nat
  sameLength : Bool
  sorted : Bool
  distinct : Bool
  signed : Bool
  numbers : Array Nat
  letters : Array Char

/-- The state is the seed, and the integers drawn for this test, which later ones often repeat. -/
abbrev Gen := ReaderT Style (StateM (UInt64 × Array Int))

/-- A number below `n`, from a linear congruential generator. -/
def below (n : Nat) : Gen Nat := modifyGet fun ((seed, drawn) : UInt64 × Array Int) =>
  let next := seed * 6364136223846793005 + 1442695040888963407
  ((next >>> 33).toNat % max n 1, next, drawn)

def oneOf {α} [Inhabited α] (xs : Array α) : Gen α := return xs[← below xs.size]!

class Sample (α : Type) where
  draw : Gen α
  /-- The value as Lean source. -/
  text : α → String
  /-- Orders the elements of a sorted sample. -/
  rank : α → Int := fun _ => 0

def drawNat : Gen Nat := do
  let style ← read
  if !style.numbers.isEmpty && (← below 4) == 0 then
    return (← oneOf style.numbers) + (← below 3) - 1
  below (style.spread + 1)

def drawInt : Gen Int := do
  let drawn := (← get).2
  if !drawn.isEmpty && !(← read).distinct && (← below 5) == 0 then return ← oneOf drawn
  let n : Int ← Int.ofNat <$> drawNat
  let value := if (← read).signed && (← below 5) < 2 then -n else n
  modify fun (seed, drawn) => (seed, drawn.push value)
  return value

def drawList (α) [Sample α] : Gen (List α) := do
  let style ← read
  let length ← if style.sameLength then pure style.size else below (style.size + 1)
  let mut xs : List α := []
  for _ in [0:length] do
    let x ← withReader (fun s => { s with size := min s.size 3 }) Sample.draw
    unless style.distinct && xs.any (Sample.text · == Sample.text x) do xs := x :: xs
  return if style.sorted then xs.mergeSort (Sample.rank · ≤ Sample.rank ·) else xs

def listText {α} [Sample α] (xs : List α) : String := "[" ++ ", ".intercalate (xs.map Sample.text) ++ "]"

@[reducible] def wordSample {α} (make : Nat → α) (value : α → Nat) : Sample α :=
  ⟨make <$> drawNat, (toString <| value ·), (value ·)⟩

instance : Sample Nat := wordSample id id
instance : Sample UInt8 := wordSample .ofNat (·.toNat)
instance : Sample UInt16 := wordSample .ofNat (·.toNat)
instance : Sample UInt32 := wordSample .ofNat (·.toNat)
instance : Sample UInt64 := wordSample .ofNat (·.toNat)
instance {n} : Sample (BitVec n) := wordSample (.ofNat n) (·.toNat)
instance : Sample Int := ⟨drawInt, fun n => if n < 0 then s!"({n})" else toString n, id⟩
instance : Sample Bool := ⟨(· == 0) <$> below 2, toString, (·.toNat)⟩
instance : Sample Unit := ⟨pure (), fun _ => "()", fun _ => 0⟩
instance : Sample Float := ⟨(Float.ofInt · / 2) <$> drawInt, (s!"({·})"), (·.toUInt64.toNat)⟩

instance : Sample Char where
  draw := do
    let style ← read
    if !style.letters.isEmpty && (!style.signed || (← below 3) == 0) then oneOf style.letters
    else oneOf (#['a', 'b', 'A', '1', ' ', 'z', 'e', 'B', ',', '0', 'Z', '.'].extract 0 (style.spread + 1))
  text := reprStr
  rank c := c.toNat

instance : Sample String :=
  ⟨(·.foldl String.push "") <$> drawList Char, reprStr, (·.length)⟩

instance {α} [Sample α] : Sample (List α) := ⟨drawList α, listText, (·.length)⟩
instance {α} [Sample α] : Sample (Array α) :=
  ⟨List.toArray <$> drawList α, ("#" ++ listText ·.toList), (·.size)⟩

instance {α} [Sample α] : Sample (Option α) where
  draw := do if (← below 4) == 0 then pure none else some <$> Sample.draw
  text x := x.elim "none" (s!"(some {Sample.text ·})")

instance {α β} [Sample α] [Sample β] : Sample (α × β) where
  draw := return (← Sample.draw, ← Sample.draw)
  text x := s!"({Sample.text x.1}, {Sample.text x.2})"
  rank x := Sample.rank x.1

/-- Functions come from a table of results, indexed by the rank of the argument. -/
instance {α β} [Sample α] [Sample β] : Sample (α → β) where
  draw := do
    let (a, b, c) : β × β × β ← Sample.draw
    return fun x => [a, b].getD (Sample.rank x % 3).toNat c
  text _ := "_"

/-- The style of the `n`-th test. `stretch` allows the long lists and large numbers that some preconditions ask for. -/
def styleOf (n : Nat) (stretch : Bool) (numbers : Array Nat) (letters : Array Char) : Style where
  size := if stretch then n % 13 else min (n / 8 + 1) (2 + n % 5)
  spread := if stretch then #[1, 4, 12, 300, 2, 9, 1200][n % 7]! else min (n / 6 + 1) #[2, 9, 3, 12, 1, 5, 7][n % 7]!
  sameLength := n % 3 == 1
  sorted := n % 4 == 2
  distinct := n % 11 < 3
  signed := n / 2 % 3 != 0
  numbers := numbers.filter (· ≤ if stretch then 2000 else 20)
  letters

/-- Stand-ins for the whole of a type, where a test meets a quantifier with no bound. -/
def someNats : List Nat := List.range 16
def someInts : List Int := (List.range 37).map fun k : Nat => (k : Int) - 18
def someChars : List Char := (List.range 95).map fun k => Char.ofNat (k + 32)

/-- Comparisons as functions, so that one compiled copy serves every test that makes them. -/
def isEq {α : Type} [DecidableEq α] (a b : α) : Bool := a = b
def isLe {α : Type} [LE α] [DecidableRel (α := α) (· ≤ ·)] (a b : α) : Bool := a ≤ b
def isLt {α : Type} [LT α] [DecidableRel (α := α) (· < ·)] (a b : α) : Bool := a < b

/-- A value of any type. A test is a row of them, one for each variable. -/
abbrev Value := NonScalar
instance : Inhabited Value := ⟨⟨0⟩⟩
@[noinline] unsafe def slot (α : Type) (row : Array Value) (i : Nat) : α := unsafeCast row[i]!
@[noinline] unsafe def pack (α : Type) (x : α) : Value := unsafeCast x

end Emot
