module
public meta import Emot.Test.Data.Shape
/- The values of a shape in order of size, and the values that are smaller than a given one. -/
public meta section
namespace Emot.Testing

/-- Characters, in the order in which tests bring them in. -/
def letters : Array Char := #['a', 'b', 'A', '1', ' ', 'z', 'e', 'B', ',', '0', 'Z', '.']

mutual
/-- Up to `most` values of a shape that cost exactly `cost`. Constructors with fields cost 1, as do steps from 0. -/
partial def costing (all : Array Shape) (most id cost : Nat) : Array Val :=
  if all[id]!.least.isNone then #[] else
  match all[id]!.form with
  | .nat bound => if bound.all (cost < ·) then #[.num cost] else #[]
  | .int => if cost == 0 then #[.num 0] else #[.num cost, .num (-cost)]
  | .char => letters[cost]?.toArray.map .ofChar
  | .text => (#[#[""], #["a", "b"], #["aa", "ab", "ba", "A", " "]].getD cost #[]).map .text
  | .erased => if cost == 0 then #[.erased] else #[]
  | .opaque => #[]
  | .built list ofList _ => (costing all most list cost).map ofList
  | .function domain range =>
    let patched := if cost == 0 then #[] else (tuplesCosting all most [domain, range, range] (cost - 1)).filterMap fun
      | [key, result, other] => if result == other then none else some (.table #[key] #[result] other)
      | _ => none
    (costing all most range cost).map (.table #[] #[]) ++ patched
  | .data constructors => (Array.range constructors.size).flatMap fun tag =>
    let fields := constructors[tag]!
    let own := if fields.isEmpty || constructors.size == 1 && !all[id]!.inside.contains id then 0 else 1
    if cost < own then #[] else (tuplesCosting all most fields.toList (cost - own)).map (.con tag ·.toArray)

partial def tuplesCosting (all : Array Shape) (most : Nat) : List Nat → Nat → Array (List Val)
  | [], cost => if cost == 0 then #[[]] else #[]
  | [id], cost => (costing all most id cost).map ([·])
  | id :: ids, cost => (Array.range (cost + 1)).foldl (init := #[]) fun found first =>
    if found.size ≥ most then found else
    let heads := costing all most id first
    if heads.isEmpty then found else
    (found ++ (tuplesCosting all most ids (cost - first)).flatMap fun rest => heads.map (· :: rest)).extract 0 most
end

/-- Every value of a shape, if it has at most `most`. -/
partial def everyValue? (all : Array Shape) (most id : Nat) : Option (Array Val) := do
  let tuples (parts : Array (Array Val)) := parts.foldlM (init := #[#[]]) fun rows values => do
    guard (rows.size * values.size ≤ most)
    return rows.flatMap fun row => values.map row.push
  guard (!all[id]!.inside.contains id)
  match all[id]!.form with
  | .nat (some bound) => guard (bound ≤ most) *> some ((Array.range bound).map fun n : Nat => .num n)
  | .erased => some #[.erased]
  | .function domain range =>
    let keys ← everyValue? all most domain
    let results ← everyValue? all most range
    guard (!keys.isEmpty)
    return (← tuples (keys.map fun _ => results)).map fun row => .table keys.pop row.pop row.back!
  | .data constructors =>
    Array.flatten <$> (Array.range constructors.size).mapM fun tag => do
      return (← tuples (← constructors[tag]!.mapM (everyValue? all most))).map (.con tag)
  | _ => none

/-- The `count` smallest values of a shape. -/
def smallest (all : Array Shape) (count id : Nat) : Array Val := Id.run do
  let mut found := #[]
  for cost in [0:count] do
    if found.size ≥ count then break
    found := found ++ costing all count id cost
  return found.extract 0 count

/-- The parts of `v`, itself included, each with its shape and the way to it. -/
partial def partsOf (all : Array Shape) (id : Nat) (v : Val) (path : Array Nat := #[])
    (found : Array (Nat × Val × Array Nat) := #[]) : Array (Nat × Val × Array Nat) :=
  match all[id]!.form, v with
  | .erased, _ => found
  | .data constructors, .con tag fields =>
    (Array.range fields.size).foldl (init := found.push (id, v, path)) fun found i =>
      partsOf all constructors[tag]![i]! fields[i]! (path.push i) found
  | _, _ => found.push (id, v, path)

partial def Val.replace (v : Val) (path : Array Nat) (new : Val) (i := 0) : Val :=
  match path[i]?, v with
  | some step, .con tag fields => .con tag (fields.modify step (·.replace path new (i + 1)))
  | _, _ => new

/-- Values to try in place of `v`, boldest first. -/
partial def shrinks (all : Array Shape) (id : Nat) (v : Val) : Array Val :=
  let least := all[id]!.least.toArray.filter (· != v)
  least ++ match all[id]!.form, v with
  | .data constructors, .con tag fields =>
    let inner := (partsOf all id v).filterMap fun (shape, part, path) =>
      if shape == id && !path.isEmpty then some part else none
    inner ++ (Array.range fields.size).flatMap fun i =>
      (shrinks all constructors[tag]![i]! fields[i]!).map fun field => .con tag (fields.set! i field)
  | .built list ofList toList, _ => (shrinks all list (toList v)).map ofList
  | _, .num n =>
    ((#[n.tdiv 2, n.natAbs, n - n.tdiv 4, n - n.sign].filter (· != 0)).map Val.num).filter (·.size < v.size)
  | _, .text s => (Array.range s.length).map fun i => .text ((s.toList.eraseIdx i).foldl String.push "")
  | .function _ range, .table keys results other =>
    (Array.range keys.size).map (fun i => .table (keys.eraseIdx! i) (results.eraseIdx! i) other)
      ++ (shrinks all range other).map (.table keys results)
      ++ (Array.range keys.size).flatMap fun i =>
        (shrinks all range results[i]!).map fun result => .table keys (results.set! i result) other
  | _, _ => #[]

end Emot.Testing
