module
/- Values of any type as trees, and the code that computes them. -/
public meta section
namespace Emot.Testing

mutual
/-- A failed run is a value too, so it spoils only those results that depend on it. -/
inductive Val where
  /-- A constructor, by its position, with all its fields. `Bool`, `Decidable` and `Prop` have no fields,
  and a quotient's one field is a representative. -/
  | con (tag : Nat) (fields : Array Val)
  /-- A `Nat` or an `Int`. -/
  | num (n : Int)
  | text (s : String)
  /-- A function that waits for `missing` more arguments. -/
  | closure (missing : Nat) (body : Code) (slots : Array Val)
  /-- A generated function. -/
  | table (keys results : Array Val) (other : Val)
  /-- A type or a proof. -/
  | erased
  /-- A part of an input that is not chosen yet, or a result that waits for that choice. -/
  | hole (id shape : Nat)
  /-- The run passed a limit, or met something that cannot run. -/
  | unknown

/-- Binders add slots at the end. A *bag* is a constructor whose fields are its members. -/
inductive Code where
  | slot (index : Nat)
  | value (v : Val)
  | con (tag : Nat) (fields : Array Code)
  /-- The branch of the subject's constructor, with its fields in new slots. -/
  | cases (subject : Code) (branches : Array Code)
  | call (routine : Nat) (arguments : Array Code)
  | field (index : Nat) (subject : Code)
  | arithmetic (operation : Int → Int → Option Int) (a b : Code)
  | compare (relation : Int → Int → Bool) (a b : Code)
  | equal (a b : Code)
  | bind (value body : Code)
  | lambda (arity : Nat) (body : Code)
  | apply (function : Code) (arguments : Array Code)
  /-- Conjunction (0) or disjunction (1): either side settles it by having that tag. -/
  | junction (tag : Nat) (a b : Code)
  /-- Whether a member of the bag satisfies the body. Unless the bag is `whole`, "no" is in doubt. -/
  | any (whole : Bool) (bag body : Code)
  /-- The union of the bags that the body gives for each member. -/
  | gather (whole : Bool) (bag body : Code)
end

instance : Inhabited Val := ⟨.unknown⟩
instance : Inhabited Code := ⟨.value .unknown⟩

/-- A value for each of some variables. -/
abbrev Row := Array Val

namespace Val

def no : Val := .con 0 #[]
def yes : Val := .con 1 #[]
def ofBool (b : Bool) : Val := if b then yes else no
def isTrue (v : Val) : Bool := v matches .con 1 _
def isFalse (v : Val) : Bool := v matches .con 0 _
def isKnown (v : Val) : Bool := !(v matches .unknown | .hole ..)

/-- The result of an operation that needed to look inside `v` and could not. -/
def blocked (v : Val) : Val := if v matches .hole .. then v else .unknown

def fields : Val → Array Val
  | .con _ fields => fields
  | _ => #[]

partial def same : Val → Val → Bool
  | .con s xs, .con t ys => s == t && xs.isEqv ys same
  | .num m, .num n => m == n
  | .text s, .text t => s == t
  | .table ks rs r, .table ls ss s => ks.isEqv ls same && rs.isEqv ss same && same r s
  | .erased, .erased | .unknown, .unknown => true
  | _, _ => false

partial def digest : Val → UInt64
  | .con tag fields => fields.foldl (fun h v => mixHash h (digest v)) (hash tag)
  | .num n => hash n
  | .text s => hash s
  | .table _ results other => results.foldl (fun h v => mixHash h (digest v)) (digest other)
  | _ => 0

instance : BEq Val := ⟨same⟩
instance : Hashable Val := ⟨digest⟩

/-- What is left of `room` after one is taken for each node; 0 if a part is not known. -/
partial def fit (room : Nat) : Val → Nat
  | .con _ fields => if room == 0 then 0 else fields.foldl fit (room - 1)
  | .unknown | .hole .. => 0
  | _ => room - 1

/-- What shrinking lowers. -/
partial def size : Val → Nat
  | .con _ fields => fields.foldl (· + ·.size) 1
  | .num n => n.natAbs + if n < 0 then 1 else 0
  | .text s => s.length
  | .table keys results other => (keys ++ results).foldl (· + ·.size + 1) other.size
  | _ => 0

def ofList (xs : List Val) : Val := xs.foldr (fun x rest => .con 1 #[x, rest]) (.con 0 #[])

/-- A list's members, or what blocks the way to its end. -/
partial def members (v : Val) (found : Array Val := #[]) : Except Val (Array Val) :=
  match v with
  | .con 1 fields => members fields[1]! (found.push fields[0]!)
  | .con .. => .ok found
  | v => .error v.blocked

/-- A `UInt8` or the like: a `BitVec`, which holds a `Fin`, which holds a number and a proof. -/
def ofWord (n : Nat) : Val := .con 0 #[.con 0 #[.con 0 #[.num n, .erased]]]
def ofChar (c : Char) : Val := .con 0 #[ofWord c.toNat, .erased]

/-- The number at the heart of a `Fin`, a word or a character. -/
partial def number : Val → Except Val Nat
  | .num n => .ok n.toNat
  | .con _ fields => number (fields.getD 0 .unknown)
  | v => .error v.blocked

end Val

namespace Code

def yes : Code := .value .yes
def no : Code := .value .no
def erased : Code := .value .erased
def not (c : Code) : Code := .cases c #[yes, no]
def and (a b : Code) : Code := .junction 0 a b
def or (a b : Code) : Code := .junction 1 a b
/-- A test whose "no" is in doubt. -/
def orPerhaps (c : Code) : Code := c.or (.any false (.con 0 #[]) no)

end Code
end Emot.Testing
