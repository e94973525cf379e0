import Emot.Prove.Termination
/- Measures for definitions whose termination is admitted. -/
set_option warn.sorry false

def climb (x y : Int) : Int := if x < y then climb (x + 1) y else x
decreasing_by sorry

def alternate : List α → List α → List α
  | [], ys => ys
  | x :: xs, ys => x :: alternate ys xs
decreasing_by sorry

def bisect (xs : Array Nat) (key lo hi : Nat) : Nat :=
  if lo < hi then
    let mid := (lo + hi) / 2
    if xs[mid]! < key then bisect xs key (mid + 1) hi else bisect xs key lo mid
  else lo
decreasing_by all_goals sorry

def cells (width row column : Nat) : Nat :=
  if column > 0 then cells width row (column - 1) + 1 else if row > 0 then cells width (row - 1) width else 0
decreasing_by all_goals sorry

def forever (n : Nat) : Nat := if n = 0 then 0 else forever (n + 1)
decreasing_by sorry

/--
info: (y - x).toNat
xs xs1 => xs.length + xs1.length
hi - lo
(row, column)
none
-/
#guard_msgs in
run_elab
  let clauses ← #[``climb, ``alternate, ``bisect, ``cells, ``forever].mapM (Emot.Termination.clause ·)
  Lean.logInfo (Emot.lines (clauses.map (·.getD "none")))
