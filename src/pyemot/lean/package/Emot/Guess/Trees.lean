module
public meta import Emot.Guess.Functions
/- Terms as first-order trees, and the order in which a law rewrites them. -/
public meta section
namespace Emot.Guess
open Lean Meta

/-- A head holds a function's types and instances. A leaf is a variable, or a term that is not first-order. -/
inductive Tree where
  | leaf (e : Expr)
  | node (head : Expr) (operands : Array Tree)
  deriving Inhabited, BEq

/-- A call's head, and the plain data that it is applied to. -/
def splitOperands (e : Expr) : MetaM (Expr × Array Expr) := do
  let .const name _ := e.getAppFn | return (e, #[])
  if ← isMatcher name then return (e, #[])
  let arguments := e.getAppArgs
  let infos := (← getFunInfoNArgs e.getAppFn arguments.size).paramInfo
  let count := (infos.toList.reverse.takeWhile fun p => p.isExplicit && !p.hasFwdDeps && !p.isProp).length
  let start := arguments.size - count
  return (mkAppN e.getAppFn (firstFew start arguments), arguments.extract start arguments.size)

/-- The head that applies a variable of a function type to one operand. -/
def applier (type : Expr) : Expr :=
  .lam `f type (.lam `x type.bindingDomain! (.app (.bvar 1) (.bvar 0)) .default) .default

namespace Tree

/-- Heads may mention the `parameters` and no other variable. -/
partial def of (parameters : Array Expr) (e : Expr) : MetaM Tree := do
  if let .app f@(.fvar _) operand := e.consumeMData then
    let type ← typeOf f
    if type.isArrow && within parameters type && !parameters.contains f then
      return .node (applier type) #[.leaf f, ← of parameters operand]
  let (head, operands) ← splitOperands e.consumeMData
  if head.isFVar || !within parameters head then return .leaf e
  return .node head (← operands.mapM (of parameters))

partial def toExpr : Tree → Expr
  | .leaf e => e
  | .node head operands => head.beta (operands.map toExpr)

/-- From left to right, with repeats. -/
partial def leaves : Tree → Array Expr
  | .leaf e => #[e]
  | .node _ operands => operands.flatMap leaves

/-- Outermost first, with repeats. -/
partial def heads : Tree → Array Expr
  | .leaf _ => #[]
  | .node head operands => #[head] ++ operands.flatMap heads

partial def subtrees : Tree → Array Tree
  | .leaf _ => #[]
  | t@(.node _ operands) => (operands.flatMap subtrees).push t

/-- The same tree with these leaves, from left to right. -/
partial def withLeaves (t : Tree) (leaves : Array Expr) : Tree := (go t).run' 0 where
  go : Tree → StateM Nat Tree
    | .leaf _ => modifyGet fun i => (.leaf leaves[i]!, i + 1)
    | .node head operands => .node head <$> operands.mapM go

/-- The lexicographic path order, over a ranking of heads. -/
partial def above (rank : Expr → Nat) : Tree → Tree → Bool
  | .leaf _, _ => false
  | s, .leaf x => s.leaves.contains x
  | s@(.node f xs), t@(.node g ys) =>
    xs.any (fun x => x == t || above rank x t) || ys.all (above rank s) &&
      if f.getAppFn == g.getAppFn then ((xs.zip ys).find? fun (x, y) => x != y).any fun (x, y) => above rank x y
      else rank f > rank g

/-- Whether `t` has fewer symbols than `s`, a head that `s` lacks, and no leaf more often. -/
def larger (s t : Tree) : Bool :=
  let (before, after) := (s.leaves, t.leaves)
  t.heads.size < s.heads.size && !t.heads[0]?.any s.heads.contains &&
    after.all fun x => (after.filter (· == x)).size ≤ (before.filter (· == x)).size

/-- Whether the two differ in nothing but the places of their leaves. -/
def permutes (s t : Tree) : Bool :=
  let (before, after) := (s.leaves, t.leaves)
  before.size == after.size && s.withLeaves after == t && before.all after.contains && after.all before.contains &&
    (distinct (before.zip after)).size == (distinct before).size

end Tree
end Emot.Guess
