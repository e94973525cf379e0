import Emot.Test.Tester
/- Terms in order of size, of which no two give the same values on the examples. -/
namespace Emot.Examples
open Lean Testing

structure Term where
  expr : Expr
  type : Expr
  size : Nat
  /-- On the example with this number. -/
  value : Nat → Val
  deriving Inhabited

structure Operator where
  function : Expr
  domain : Array Expr
  range : Expr
  cost : Nat
  /-- Takes an example's inputs, and then the arguments. -/
  run : Row → Val

structure Bank where
  inputs : Array Row
  /-- By type and size. -/
  terms : Std.HashMap (Expr × Nat) (Array Term) := {}
  seen : Std.HashSet (Expr × Array Val) := {}
  /-- The size up to which it has been filled. -/
  size := 1
  deriving Inhabited

namespace Bank

/-- Terms up to this size are compared on all examples, and larger ones on `glimpse` of them. -/
def small : Nat := 3
def glimpse : Nat := 16

def ofType (bank : Bank) (type : Expr) (size : Nat) : Array Term :=
  (Array.range (size + 1)).flatMap fun n => bank.terms.getD (type, n) #[]

/-- Keep a term, unless an earlier one behaves like it or it has no value on most examples. -/
def add (bank : Bank) (term : Term) : Bank := Id.run do
  let count := bank.inputs.size
  let some_ := (Array.range (min count glimpse)).map fun i => term.value (i * count / min count glimpse)
  if 2 * some_.countP (!·.isKnown) > some_.size then return bank
  let column := if term.size ≤ small then (Array.range count).map term.value else some_
  if count > 0 && bank.seen.contains (term.type, column) then return bank
  let term := if term.size ≤ small then { term with value := (column[·]!) } else term
  let ⟨inputs, terms, seen, size⟩ := bank
  let key := (term.type, term.size)
  let peers := terms.getD key #[]
  let seen := (seen.insert (term.type, column)).insert (term.type, some_)
  return ⟨inputs, (terms.erase key).insert key (peers.push term), seen, size⟩

/-- Arguments of these types whose sizes add up to `size`: at most `most` for each way to divide it. -/
def arguments (bank : Bank) (most : Nat) : List Expr → Nat → Array (List Term)
  | [], size => if size == 0 then #[[]] else #[]
  | type :: types, size => (Array.range (size + 1)).flatMap fun first =>
    let heads := bank.terms.getD (type, first) #[]
    if heads.isEmpty then #[] else
    let rests := arguments bank most types (size - first)
    (heads.extract 0 (most / rests.size + 1)).flatMap fun head => (rests.extract 0 most).map (head :: ·)

/-- Add the terms of the next size. -/
def grow (bank : Bank) (operators : Array Operator) (most : Nat) : Bank := Id.run do
  let (size, inputs) := (bank.size + 1, bank.inputs)
  let mut bank := { bank with size }
  for op in operators do
    for parts in bank.arguments most op.domain.toList (size - op.cost) do
      let value (i : Nat) := op.run (parts.foldl (fun row part => row.push (part.value i)) inputs[i]!)
      bank := bank.add ⟨op.function.beta (parts.map (·.expr)).toArray, op.range, size, value⟩
  return bank

end Bank
end Emot.Examples
