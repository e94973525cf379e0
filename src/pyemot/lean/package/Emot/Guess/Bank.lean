import Emot.Core.Terms
import Emot.Guess.Options
import Emot.Test.Tester
/-
Small terms over a few variables, found by their values on samples.

Values are numbered, and each call of a symbol on numbered values is run once for the whole search. A term is run on
the first row when it is made, and on the others only while it agrees with the term that it is compared with.
This module rests on little but the tester, so that it can be compiled to native code along with it.
-/
namespace Emot.Guess
open Lean Meta Testing

structure Symbol where
  head : Expr
  inputs : Array Expr
  output : Expr
  deriving Inhabited, BEq

/-- A symbol on terms, or with no `symbol` the variable of that `index`. -/
inductive Candidate where
  | mk (symbol : Option Nat) (index : Nat) (operands : Array Candidate) (variables first : Nat)
  deriving Inhabited

/-- One bit for each variable that occurs. -/
def Candidate.variables : Candidate → Nat | .mk _ _ _ variables _ => variables
/-- The number of its value on the first row. -/
def Candidate.first : Candidate → Nat | .mk _ _ _ _ first => first

/-- The number of every value that is not known. -/
def unknownValue := 0

/-- The symbols, ready to run, and all calls made so far. -/
structure Model where
  limits : GuessOptions
  tester : Tester
  symbols : Array Symbol
  functions : Array Val
  values : IO.Ref (Array Val)
  numbers : IO.Ref (Std.HashMap Val Nat)
  calls : IO.Ref (Std.HashMap UInt64 Nat)
  /-- The count of heartbeats after which no new call is run. -/
  stop : IO.Ref Nat

namespace Model

def new (limits : GuessOptions) (tester : Tester) (parameters : Array Expr) (symbols : Array Symbol) : MetaM Model := do
  let table ← tester.table parameters
  let functions ← symbols.mapM fun symbol => do
    let function ← forallBoundedTelescope (← inferType symbol.head) symbol.inputs.size fun xs _ =>
      mkLambdaFVars xs (mkAppN symbol.head xs)
    table.elim (pure .unknown) fun table => return (← table.column function)[0]!
  return ⟨limits, tester, symbols, functions, ← IO.mkRef #[.unknown], ← IO.mkRef {}, ← IO.mkRef {}, ← IO.mkRef 0⟩

/-- Allow the calls for one more law. -/
def renew (model : Model) : BaseIO Unit := do
  model.stop.set ((← IO.getNumHeartbeats) + model.limits.lawHeartbeats * heartbeatUnit)

def spent (model : Model) : BaseIO Bool := return (← IO.getNumHeartbeats) > (← model.stop.get)

def number (model : Model) (value : Val) : BaseIO Nat := do
  if value.fit model.limits.valueSize == 0 then return unknownValue
  let isFunction := value matches .closure ..
  if !isFunction then if let some known := (← model.numbers.get)[value]? then return known
  let number ← model.values.modifyGet fun values => (values.size, values.push value)
  if !isFunction then model.numbers.modify (·.insert value number)
  return number

def call (model : Model) (machine : Machine) (symbol : Nat) (operands : Array Nat) : BaseIO Nat := do
  let key := operands.foldl (fun key operand => mixHash key (hash operand)) (hash symbol)
  if let some known := (← model.calls.get)[key]? then return known
  if ← model.spent then return unknownValue
  let result ← if operands.contains unknownValue then pure unknownValue else do
    let values ← model.values.get
    let code := Code.apply (.value model.functions[symbol]!) (operands.map (.value values[·]!))
    model.number (← machine.run { model.tester.options with fuel := model.limits.fuel } code #[])
  model.calls.modify (·.insert key result)
  return result

end Model

/-- The terms over some variables. Their size counts the symbols that have operands. -/
structure Bank where
  model : Model
  variables : Array Expr
  types : Array Expr
  table : Table
  /-- The table's rows in the order used here. -/
  order : Array Nat
  /-- For each row, the numbers of the variables' values. -/
  rows : Array (Array Nat)
  /-- By type and size. -/
  all : IO.Ref (Std.HashMap (Expr × Nat) (Array Candidate))
  /-- Those that equal no earlier term, from which larger ones are built. -/
  different : IO.Ref (Std.HashMap (Expr × Nat) (Array Candidate))

namespace Bank

/-- Rows that tell terms apart come first: those with many different values that are not trivial, and not large. -/
private def rowOrder (rows : Array (Array Val)) : Array Nat :=
  let scores := rows.map fun row => ((row.filter (·.size > 2)).toList.eraseDups.length, row.foldl (· + ·.size) 0)
  (Array.range rows.size).qsort fun i j =>
    scores[i]!.1 > scores[j]!.1 || scores[i]!.1 == scores[j]!.1 && scores[i]!.2 < scores[j]!.2

def new? (model : Model) (variables types : Array Expr) : MetaM (Option Bank) := do
  let some table ← model.tester.table variables #[] model.limits.rows | return none
  let columns ← variables.mapM table.column
  let values := (Array.range table.rows.size).map fun row => columns.map (·[row]!)
  let order := rowOrder values
  let rows ← order.mapM fun row => values[row]!.mapM (model.number ·)
  return some ⟨model, variables, types, table, order, rows, ← IO.mkRef {}, ← IO.mkRef {}⟩

partial def valueAt (bank : Bank) (machine : Machine) (row : Nat) : Candidate → BaseIO Nat
  | .mk none index .. => return bank.rows[row]![index]!
  | .mk (some symbol) _ operands _ first => do
    if operands.isEmpty then return first
    bank.model.call machine symbol (← operands.mapM (valueAt bank machine row))

/-- Whether a term has the `wanted` values from `row` on, wherever both are known. -/
partial def agrees (bank : Bank) (machine : Machine) (term : Candidate) (wanted : Nat → BaseIO Nat) (row := 1) :
    BaseIO Bool := do
  if row ≥ bank.rows.size then return true
  let expected ← wanted row
  if expected != unknownValue then
    let value ← bank.valueAt machine row term
    if value != unknownValue && value != expected then return false
  agrees bank machine term wanted (row + 1)

partial def termOf (bank : Bank) : Candidate → Expr
  | .mk none index .. => bank.variables[index]!
  | .mk (some symbol) _ operands .. => bank.model.symbols[symbol]!.head.beta (operands.map (termOf bank))

private def atoms (bank : Bank) (type : Expr) : BaseIO (Array Candidate) := do
  let mut found := #[]
  for i in [:bank.types.size] do
    if bank.types[i]! == type then found := found.push (.mk none i #[] (1 <<< i) bank.rows[0]![i]!)
  for i in [:bank.model.symbols.size] do
    let symbol := bank.model.symbols[i]!
    if symbol.inputs.isEmpty && symbol.output == type then
      found := found.push (.mk (some i) 0 #[] 0 (← bank.model.number bank.model.functions[i]!))
  return found

mutual
/-- Operands of these types whose sizes add up to `size`. -/
partial def tuples (bank : Bank) (machine : Machine) (size : Nat) : List Expr → BaseIO (Array (List Candidate))
  | [] => return if size == 0 then #[[]] else #[]
  | [type] => return (← differentOf bank machine type size).map ([·])
  | type :: types => (Array.range (size + 1)).flatMapM fun own => do
    let rests ← tuples bank machine (size - own) types
    if rests.isEmpty then return #[]
    let firsts := (← differentOf bank machine type own).extract 0 (bank.model.limits.terms / rests.size + 1)
    return firsts.flatMap fun first => rests.map (first :: ·)

/-- The terms of a type and size. The largest must use every variable. -/
partial def allOf (bank : Bank) (machine : Machine) (type : Expr) (size : Nat) : BaseIO (Array Candidate) := do
  if let some known := (← bank.all.get)[(type, size)]? then return known
  let model := bank.model
  if ← model.spent then return #[]
  let mut found : Array Candidate := #[]
  if size == 0 then found ← atoms bank type
  let every := (1 <<< bank.variables.size) - 1
  for i in [:model.symbols.size] do
    let symbol := model.symbols[i]!
    if size == 0 || symbol.inputs.isEmpty || symbol.output != type then continue
    for operands in ← tuples bank machine (size - 1) symbol.inputs.toList do
      let variables := operands.foldl (· ||| ·.variables) 0
      if size ≥ model.limits.lawSize && variables != every || size > 1 && variables == 0 then continue
      let operands := operands.toArray
      found := found.push (.mk (some i) 0 operands variables (← model.call machine i (operands.map (·.first))))
  unless ← model.spent do bank.all.modify (·.insert (type, size) found)
  return found

partial def differentOf (bank : Bank) (machine : Machine) (type : Expr) (size : Nat) : BaseIO (Array Candidate) := do
  if let some known := (← bank.different.get)[(type, size)]? then return known
  if ← bank.model.spent then return #[]
  let mut seen : Std.HashMap Nat (Array Candidate) := {}
  for term in ← (Array.range size).flatMapM (differentOf bank machine type) do
    seen := seen.insert term.first ((seen.getD term.first #[]).push term)
  let mut kept := #[]
  for term in ← allOf bank machine type size do
    if term.first == unknownValue then continue
    let rivals := seen.getD term.first #[]
    if size > 0 then if ← rivals.anyM fun rival => bank.agrees machine term (bank.valueAt machine · rival) then continue
    seen := seen.insert term.first (rivals.push term)
    kept := kept.push term
  unless ← bank.model.spent do bank.different.modify (·.insert (type, size) kept)
  return kept
end

/-- The numbers of a term's values, row by row. -/
def column (bank : Bank) (e : Expr) : MetaM (Array Nat) := do
  let values ← bank.table.column e
  bank.order.mapM (bank.model.number values[·]!)

/-- The bank in which a term counts as one more variable. -/
def including (bank : Bank) (e type : Expr) : MetaM Bank :=
  return { bank with
    variables := bank.variables.push e, types := bank.types.push type
    rows := bank.rows.zipWith Array.push (← bank.column e), all := ← IO.mkRef {}, different := ← IO.mkRef {} }

/-- The terms of a type and size that have the values of `column`. -/
def matching (bank : Bank) (column : Array Nat) (type : Expr) (size : Nat) : MetaM (Array Expr) := do
  let machine ← bank.model.tester.machine
  let first := column[0]!
  if first == unknownValue then return #[]
  let close := (← bank.allOf machine type size).filter (·.first == first)
  let found ← close.filterM (bank.agrees machine · (pure column[·]!))
  return if ← bank.model.spent then #[] else found.map bank.termOf

end Bank
end Emot.Guess
