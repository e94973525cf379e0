module
public meta import Emot.Test.Data.Small
/- Random values of any shape, and changes to them. Seeded, so that a search repeats exactly. -/
public meta section
namespace Emot.Testing

/-- What the values of one row have in common. -/
structure Mood where
  all : Array Shape
  /-- Numbers, and values that stand inside others, are about this large at most. -/
  spread : Nat
  /-- The literals of the statement and its functions, near which things tend to go wrong. -/
  hints : Array Val := #[]

abbrev Draw := ReaderT Mood (StateM UInt64)

/-- A number below `n`, from a linear congruential generator. -/
@[inline] def roll (n : Nat) : Draw Nat := modifyGet fun (seed : UInt64) =>
  let next := seed * 6364136223846793005 + 1442695040888963407
  ((next >>> 33).toNat % max n 1, next)

@[inline] def oneIn (n : Nat) : Draw Bool := return (← roll n) == 0

def pick {α} [Inhabited α] (xs : Array α) : Draw α := return xs[← roll xs.size]!

/-- Now and then, one of the hints that `view` accepts. -/
private def hinted {α} [Inhabited α] (view : Val → Option α) : Draw (Option α) := do
  let hints := (← read).hints
  if hints.isEmpty || !(← oneIn 4) then return none
  return view (← pick hints)

private def drawNumber : Draw Nat := do
  let some n ← hinted (fun | .num n => some n.toNat | _ => none) | roll ((← read).spread + 1)
  if ← oneIn 3 then roll (n + 1) else return n + (← roll 3) - 1

private def drawChar : Draw Char := do
  let hint ← hinted fun | .text s => s.toList.head? | _ => none
  hint.getDM do pick (letters.extract 0 ((← read).spread + 1))

/-- A value with about `size` recursive constructors. The shape must have a least value. -/
partial def draw (id size : Nat) : Draw Val := do
  let { all, spread, .. } ← read
  match all[id]!.form with
  | .nat none => return .num (← drawNumber)
  | .nat (some bound) =>
    let n := (← drawNumber) % bound
    let any := ((← roll bound) * 2 ^ 33 + (← roll bound)) % bound
    return .num (← pick #[n, n, n, any, bound - 1 - n, (bound / 2 + n) % bound] : Nat)
  | .int => do let n ← drawNumber; return .num (if ← oneIn 3 then -n else n)
  | .char => .ofChar <$> drawChar
  | .text =>
    if let some s ← hinted (fun | .text s => some s | _ => none) then return .text s
    .text <$> (List.range size).foldlM (fun s _ => s.push <$> drawChar) ""
  | .function domain range =>
    let keys := smallest all (← roll (min spread (2 * size) + 3)) domain
    let result := do draw range (← roll (if all[range]!.inside.contains id then size / 2 else min spread size + 2))
    return .table keys (← keys.mapM fun _ => result) (← result)
  | .built list ofList _ => ofList <$> draw list (size / 2)
  | .data constructors =>
    let recursive (field : Nat) := field == id || all[field]!.inside.contains id
    let possible := (Array.range constructors.size).filter (constructors[·]!.all (all[·]!.least.isSome))
    let fitting := possible.filter (constructors[·]!.any recursive == (size > 0))
    if fitting.isEmpty && size == 0 then return all[id]!.least.get!
    let tag ← pick (if fitting.isEmpty then possible else fitting)
    let mut sharers := constructors[tag]!.countP recursive
    let mut left := size - 1
    let mut fields := #[]
    for field in constructors[tag]! do
      if recursive field then
        let share ← if sharers == 1 then pure left else roll (left + 1)
        (sharers, left) := (sharers - 1, left - share)
        fields := fields.push (← draw field share)
      else if all[id]!.inside.contains id then fields := fields.push (← draw field (← roll (min spread 4 + 1)))
      else
        let share ← if constructors[tag]!.size == 1 then pure size else roll (size + 1)
        fields := fields.push (← draw field share)
    return .con tag fields
  | _ => return .erased

/-- A row with one part changed: swapped with another, drawn anew, copied, shrunk, or wrapped in a new constructor. -/
def mutate (shapes : Array Nat) (row : Array Val) : Draw (Array Val) := do
  let { all, spread, .. } ← read
  let parts := (Array.range row.size).foldl (fun found i => partsOf all shapes[i]! row[i]! #[i] found) #[]
  if parts.isEmpty then return row
  let (id, old, path) ← pick parts
  if ← oneIn 5 then
    let apart (other : Array Nat) := !other.isPrefixOf path && !path.isPrefixOf other
    let peers := parts.filter fun (shape, _, other) => shape == id && apart other
    unless peers.isEmpty do
      let (_, peer, other) ← pick peers
      return (((Val.con 0 row).replace path peer).replace other old).fields
  let new ← match ← roll 5 with
    | 0 => draw id (← roll (spread + 1))
    | 1 => (·.2.1) <$> pick (parts.filter (·.1 == id))
    | 2 => if let .num _ := old then draw id 0 else pick ((shrinks all id old).push old)
    | _ => do
      let outer ← draw id 1
      let places := (partsOf all id outer).filter fun (shape, _, path) => shape == id && !path.isEmpty
      if places.isEmpty then pure outer else pure (outer.replace (← pick places).2.2 old)
  return ((Val.con 0 row).replace path new).fields

/-- A list, or a structure around one, with its members changed. Any other value stays. -/
partial def arranged (all : Array Shape) (change : List Val → List Val) (id : Nat) (v : Val) : Val :=
  match all[id]!.form, v with
  | .data #[#[inner]], .con _ #[part] => .con 0 #[arranged all change inner part]
  | .data #[#[], #[_, rest]], _ => if rest == id then v.members.toOption.elim v (.ofList <| change ·.toList) else v
  | _, _ => v

/-- Numbers from the least up, and other values by their size. -/
def rising (values : List Val) : List Val :=
  let rank (v : Val) : Int := if let .num n := v then n else v.size
  values.mergeSort (rank · ≤ rank ·)

/-- Other values of a shape that are near `v`: smaller ones, its reverse, and `count` random changes. -/
def neighbours (all : Array Shape) (id count : Nat) (v : Val) : Array Val :=
  let changes : Draw (Array Val) := (Array.range count).mapM fun _ => (·[0]!) <$> mutate #[id] #[v]
  let near := (shrinks all id v).extract 0 (count / 2) ++ #[arranged all List.reverse id v]
  ((near ++ Id.run ((changes.run { all, spread := 4 }).run' (hash v))).toList.eraseDups.filter (· != v)).toArray

/-- A row of values. Those of one shape are often equal, near each other or of one size, as hypotheses tend to ask. -/
def drawRow (shapes : Array Nat) (size : Nat) : Draw (Array Val) := do
  let even ← oneIn 5
  let mut row := #[]
  for id in shapes do
    let peers := (shapes.zip row).filterMap fun (shape, v) => if shape == id then some v else none
    if !peers.isEmpty && (← oneIn 5) then
      let peer ← pick peers
      row := row.push (← pick #[peer, arranged (← read).all List.reverse id peer, (← mutate #[id] #[peer])[0]!])
    else
      let share ← if even then pure size else roll (size + 1)
      row := row.push (← draw id share)
  return row

end Emot.Testing
