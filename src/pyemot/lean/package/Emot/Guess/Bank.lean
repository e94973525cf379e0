module
public meta import Emot.Core.Terms
public meta import Emot.Test.Tester
/-
Terms in order of size, of which no two give the same values on some rows. Laws and programs are both found here.

Values are numbered, and each call of a symbol on numbered values is run once. A term is run on the first row when it
is made, and on the others only while it agrees with the term that it is compared with.
-/
public meta section
namespace Emot.Guess
open Lean Meta Testing

structure Symbol where
  head : Expr
  inputs : Array Expr
  output : Expr
  /-- What it adds to the size of a term. -/
  cost := 1
  deriving Inhabited, BEq

/-- A symbol on terms, or with no `symbol` the atom of that `index`. -/
inductive Candidate where
  | mk (symbol : Option Nat) (index : Nat) (operands : Array Candidate) (atoms first : Nat)
  deriving Inhabited

/-- One bit for each atom that occurs. -/
def Candidate.atoms : Candidate → Nat | .mk _ _ _ atoms _ => atoms
/-- The number of its value on the first row. -/
def Candidate.first : Candidate → Nat | .mk _ _ _ _ first => first

/-- The number of every value that is not known. -/
def unknownValue := 0

/-- The symbols, ready to run, and all calls made so far. -/
structure Model where
  symbols : Array Symbol
  /-- Each takes values for the variables that symbols may mention, and then its operands. -/
  functions : Array (Row → Val)
  /-- Nodes in the largest value that is kept. -/
  nodes : Nat
  values : IO.Ref (Array Val)
  numbers : IO.Ref (Std.HashMap Val Nat)
  calls : IO.Ref (Std.HashMap UInt64 Nat)
  /-- The count of heartbeats after which no new call is run. -/
  stop : IO.Ref Nat

namespace Model

def new (tester : Tester) (variables : Array Expr) (symbols : Array Symbol) (nodes : Nat) : MetaM Model := do
  let functions ← symbols.mapM fun symbol => orElse (fun _ : Row => Val.unknown) do
    forallBoundedTelescope (← inferType symbol.head) symbol.inputs.size fun xs _ =>
      tester.program (variables ++ xs) (symbol.head.beta xs)
  return ⟨symbols, functions, nodes, ← IO.mkRef #[.unknown], ← IO.mkRef {}, ← IO.mkRef {}, ← IO.mkRef 0⟩

/-- Allow new calls for so many more heartbeats. -/
def renew (model : Model) (heartbeats : Nat) : BaseIO Unit := do
  model.stop.set ((← IO.getNumHeartbeats) + heartbeats * heartbeatUnit)

def spent (model : Model) : BaseIO Bool := return (← IO.getNumHeartbeats) > (← model.stop.get)

def number (model : Model) (value : Val) : BaseIO Nat := do
  if value.fit model.nodes == 0 then return unknownValue
  let isFunction := value matches .closure ..
  if !isFunction then if let some known := (← model.numbers.get)[value]? then return known
  let number ← model.values.modifyGet fun values => (values.size, values.push value)
  if !isFunction then model.numbers.modify (·.insert value number)
  return number

/-- `context` has the values of the model's variables, and their hash. -/
def call (model : Model) (context : Row × UInt64) (symbol : Nat) (operands : Array Nat) : BaseIO Nat := do
  let start := if model.symbols[symbol]!.head.hasFVar then mixHash context.2 (hash symbol) else hash symbol
  let key := operands.foldl (fun key operand => mixHash key (hash operand)) start
  if let some known := (← model.calls.get)[key]? then return known
  if (← model.spent) || operands.contains unknownValue then return unknownValue
  let row ← operands.foldlM (init := context.1) fun row operand => return row.push (← model.values.get)[operand]!
  let result ← model.number (model.functions[symbol]! row)
  model.calls.modify (·.insert key result)
  return result

end Model

/-- A term that others are built from. -/
structure Atom where
  term : Expr
  type : Expr
  size : Nat
  /-- The number of its value on each row. -/
  column : Array Nat
  deriving Inhabited

structure Bank where
  model : Model
  /-- For each row, the values of the model's variables. -/
  contexts : Array (Row × UInt64)
  atoms : Array Atom
  /-- The most operands for one symbol, for each way to divide a size among them. -/
  most : Nat
  /-- Rows on which a term is run before it is compared with others. -/
  glimpse : Array Nat
  /-- Whether a term of some size is wanted, by which of so many atoms occur in it. -/
  admits : (size atoms count : Nat) → Bool
  /-- By type and size. -/
  all : IO.Ref (Std.HashMap (Expr × Nat) (Array Candidate))
  /-- Those that equal no earlier term, from which larger ones are built. -/
  different : IO.Ref (Std.HashMap (Expr × Nat) (Array Candidate))

namespace Bank

/-- A bank with no atoms yet, whose glimpse is of so many rows. -/
def new (model : Model) (contexts : Array Row) (most glimpse : Nat) (admits : Nat → Nat → Nat → Bool := fun _ _ _ => true) :
    BaseIO Bank :=
  let count := min glimpse contexts.size
  return ⟨model, contexts.map fun row => (row, hash row), #[], most, (Array.range count).map (· * contexts.size / count),
    admits, ← IO.mkRef {}, ← IO.mkRef {}⟩

/-- The bank with one more atom, which has these values. -/
def including (bank : Bank) (term type : Expr) (values : Array Val) (size := 0) : BaseIO Bank :=
  return { bank with
    atoms := bank.atoms.push ⟨term, type, size, ← values.mapM bank.model.number⟩
    all := ← IO.mkRef {}, different := ← IO.mkRef {} }

partial def valueAt (bank : Bank) (row : Nat) : Candidate → BaseIO Nat
  | .mk none index .. => return bank.atoms[index]!.column[row]!
  | .mk (some symbol) _ operands _ first => do
    if row == 0 then return first
    bank.model.call bank.contexts[row]! symbol (← operands.mapM (valueAt bank row))

private unsafe def valueImpl (bank : Bank) (term : Candidate) (row : Nat) : Val :=
  unsafeBaseIO do let number ← bank.valueAt row term; return (← bank.model.values.get)[number]!

/-- A term's value on a row, which depends on nothing else. -/
@[implemented_by valueImpl] opaque value (bank : Bank) (term : Candidate) (row : Nat) : Val

/-- Whether a term has the `wanted` values from `row` on, wherever both are known. -/
partial def agrees (bank : Bank) (term : Candidate) (wanted : Nat → BaseIO Nat) (row := 1) : BaseIO Bool := do
  if row ≥ bank.contexts.size then return true
  let expected ← wanted row
  if expected != unknownValue then
    let value ← bank.valueAt row term
    if value != unknownValue && value != expected then return false
  agrees bank term wanted (row + 1)

partial def termOf (bank : Bank) : Candidate → Expr
  | .mk none index .. => bank.atoms[index]!.term
  | .mk (some symbol) _ operands .. => bank.model.symbols[symbol]!.head.beta (operands.map (termOf bank))

mutual
/-- Operands of these types whose sizes add up to `size`. -/
partial def tuples (bank : Bank) (size : Nat) : List Expr → BaseIO (Array (List Candidate))
  | [] => return if size == 0 then #[[]] else #[]
  | [type] => return (firstFew bank.most (← differentOf bank type size)).map ([·])
  | type :: types => (Array.range (size + 1)).flatMapM fun own => do
    let rests := firstFew bank.most (← tuples bank (size - own) types)
    if rests.isEmpty then return #[]
    let firsts := firstFew (bank.most / rests.size + 1) (← differentOf bank type own)
    return firsts.flatMap fun first => rests.map (first :: ·)

/-- The terms of a type and size. -/
partial def allOf (bank : Bank) (type : Expr) (size : Nat) : BaseIO (Array Candidate) := do
  if let some known := (← bank.all.get)[(type, size)]? then return known
  let model := bank.model
  if ← model.spent then return #[]
  let mut found : Array Candidate := #[]
  for atom in bank.atoms, i in [:bank.atoms.size] do
    if atom.type == type && atom.size == size then found := found.push (.mk none i #[] (1 <<< i) (atom.column.getD 0 0))
  for symbol in model.symbols, i in [:model.symbols.size] do
    if size < symbol.cost || symbol.output != type || bank.contexts.isEmpty then continue
    for operands in ← tuples bank (size - symbol.cost) symbol.inputs.toList do
      let (atoms, operands) := (operands.foldl (· ||| ·.atoms) 0, operands.toArray)
      unless bank.admits size atoms bank.atoms.size do continue
      found := found.push (.mk (some i) 0 operands atoms (← model.call bank.contexts[0]! i (operands.map (·.first))))
  unless ← model.spent do bank.all.modify (·.insert (type, size) found)
  return found

/-- Those that equal no earlier term, and that have a value on most rows of the glimpse. -/
partial def differentOf (bank : Bank) (type : Expr) (size : Nat) : BaseIO (Array Candidate) := do
  if let some known := (← bank.different.get)[(type, size)]? then return known
  if ← bank.model.spent then return #[]
  let glimpse (term : Candidate) := bank.glimpse.mapM (bank.valueAt · term)
  let mut seen : Std.HashMap (Array Nat) (Array Candidate) := {}
  for term in ← (Array.range size).flatMapM (differentOf bank type) do
    seen := seen.alter (← glimpse term) fun rivals => (rivals.getD #[]).push term
  let mut kept := #[]
  for term in ← allOf bank type size do
    let key ← glimpse term
    if 2 * key.count unknownValue > key.size then continue
    let rivals := seen.getD key #[]
    if size > 0 && !key.isEmpty then if ← rivals.anyM fun rival => bank.agrees term (bank.valueAt · rival) then continue
    (seen, kept) := (seen.insert key (rivals.push term), kept.push term)
  unless ← bank.model.spent do bank.different.modify (·.insert (type, size) kept)
  return kept
end

/-- The terms of a type and size that have these values. -/
def matching (bank : Bank) (values : Array Val) (type : Expr) (size : Nat) : BaseIO (Array Expr) := do
  let column ← values.mapM bank.model.number
  if column[0]! == unknownValue then return #[]
  let close := (← bank.allOf type size).filter (·.first == column[0]!)
  let found ← close.filterM (bank.agrees · (pure column[·]!))
  return if ← bank.model.spent then #[] else found.map bank.termOf

end Bank
end Emot.Guess
