module
public meta import Emot.Test.Eval.Value
/- What is not run by its definition: arithmetic, and the inside of numbers and strings, and access to arrays. -/
public meta section
namespace Emot.Testing
open Lean (Name)

/-- The operation of that name on numbers, which has no result beyond so many bits. -/
def arithmetic? (bits : Nat) (name : Name) : Option (Int → Int → Option Int) :=
  let total (f : Int → Int → Int) := some fun a b => some (f a b)
  let natural (f : Nat → Nat → Nat) := total fun a b => f a.toNat b.toNat
  let within (length : Int → Int → Nat) (f : Int → Int → Int) :=
    some fun a b => if length a b ≤ bits then some (f a b) else none
  match name with
  | ``Nat.add | ``Int.add => total Int.add
  | ``Nat.sub => natural Nat.sub
  | ``Int.sub => total Int.sub
  | ``Nat.mul | ``Int.mul => within (·.natAbs.log2 + ·.natAbs.log2) Int.mul
  | ``Nat.div | ``Int.ediv => total Int.ediv
  | ``Nat.mod | ``Int.emod => total Int.emod
  | ``Nat.pow | ``Int.pow => within (fun a b => max a.natAbs.log2 1 * b.toNat) (· ^ ·.toNat)
  | ``Nat.shiftLeft => within (·.natAbs.log2 + ·.toNat) (· * 2 ^ ·.toNat)
  | ``Nat.shiftRight => natural Nat.shiftRight
  | ``Nat.gcd => natural Nat.gcd
  | ``Nat.land => natural Nat.land
  | ``Nat.lor => natural Nat.lor
  | ``Nat.xor => natural Nat.xor
  | _ => none

def comparison? : Name → Option (Int → Int → Bool)
  | ``Nat.le | ``Nat.ble | ``Nat.decLe | ``Int.le | ``Int.decLe => some (· ≤ ·)
  | ``Nat.lt | ``Nat.decLt | ``Int.lt | ``Int.decLt => some (· < ·)
  | ``Nat.beq | ``Nat.decEq | ``Int.decEq => some (· == ·)
  | _ => none

private def int : Val → Except Val Int
  | .num n => .ok n
  | v => .error v.blocked

private def string : Val → Except Val String
  | .text s => .ok s
  | v => .error v.blocked

private def inside : Val → Except Val Val
  | .con _ fields => .ok fields[0]!
  | v => .error v.blocked

/-- What stands at a position of a list. -/
private def element : Nat → Val → Val
  | 0, .con 1 fields => fields[0]!
  | i + 1, .con 1 fields => element i fields[1]!
  | _, v => v.blocked

/-- The longest string, array or range that a run may build. -/
private def longest : Nat := 2000

/-- A function's arity and its meaning. `T.rec` shows a `T` as a constructor. -/
def primitive? (name : Name) : Option (Nat × (Array Val → Except Val Val)) :=
  let unary (f : Val → Except Val Val) := some (1, fun xs => f xs[0]!)
  let binary (f : Val → Val → Except Val Val) := some (2, fun xs => f xs[0]! xs[1]!)
  let numeric (f : Int → Val) := unary fun x => f <$> int x
  let text (s : String) : Val := if s.length ≤ longest then .text s else .unknown
  let items (array : Val) := inside array >>= (·.members)
  let array (items : Array Val) : Val := if items.size ≤ longest then .con 0 #[.ofList items.toList] else .unknown
  match name with
  | ``Array.size => binary fun _ xs => return .num (← items xs).size
  | `Array.getInternal => some (4, fun xs => return element (← xs[2]!.number) (← inside xs[1]!))
  | ``Array.push => some (3, fun xs => return array ((← items xs[1]!).push xs[2]!))
  | ``Array.set => some (5, fun xs => return array ((← items xs[1]!).set! (← xs[2]!.number) xs[3]!))
  | ``Nat.rec => numeric fun n => if n == 0 then .con 0 #[] else .con 1 #[.num (n - 1)]
  | ``Int.rec => numeric fun n => if n < 0 then .con 1 #[.num (-n - 1)] else .con 0 #[.num n]
  | ``Nat.zero => some (0, fun _ => .ok (.num 0))
  | ``Nat.succ => numeric fun n => .num (n + 1)
  | ``Nat.log2 => numeric fun n => .num n.toNat.log2
  | ``Int.ofNat => unary pure
  | ``Int.negSucc => numeric fun n => .num (-n - 1)
  | ``Int.neg => numeric fun n => .num (-n)
  | ``Int.natAbs => numeric fun n => .num n.natAbs
  | ``Int.toNat => numeric fun n => .num n.toNat
  | ``Char.ofNat => numeric fun n => .ofChar (.ofNat n.toNat)
  | ``String.rec => unary fun s => do
    return .con 0 #[.con 0 #[.con 0 #[.ofList ((← string s).toUTF8.toList.map (.ofWord ·.toNat))]], .erased]
  | `String.ofByteArray => binary fun bytes _ => do
    let bytes ← (← (← inside (← inside bytes)).members).mapM fun b => UInt8.ofNat <$> b.number
    return (String.fromUTF8? ⟨bytes⟩).elim .unknown .text
  | ``String.ofList => unary fun cs => do
    return .text ((← (← cs.members).mapM (·.number)).foldl (·.push <| .ofNat ·) "")
  | ``String.toList => unary fun s => return .ofList ((← string s).toList.map .ofChar)
  | ``String.length => unary fun s => return .num (← string s).length
  | ``String.utf8ByteSize => unary fun s => return .num (← string s).utf8ByteSize
  | ``String.append => binary fun s t => return text ((← string s) ++ (← string t))
  | ``String.push => binary fun s c => return text ((← string s).push (.ofNat (← c.number)))
  | ``String.decEq => binary fun s t => return .ofBool ((← string s) == (← string t))
  | `String.decidableLT => binary fun s t => return .ofBool ((← string s) < (← string t))
  | `String.hash => unary fun s => return .ofWord (← string s).hash.toNat
  | ``mixHash => binary fun a b => return .ofWord (mixHash (.ofNat (← a.number)) (.ofNat (← b.number))).toNat
  | `System.Platform.getNumBits => unary fun _ => return .con 0 #[.num System.Platform.numBits, .erased]
  | `bag.ofList => unary fun xs => .con 0 <$> xs.members
  | `bag.range => binary fun lo hi => do
    let lo ← int lo
    let count := ((← int hi) - lo).toNat
    return if count > longest then .unknown else .con 0 ((Array.range count).map fun k : Nat => .num (lo + k))
  | _ => none

end Emot.Testing
