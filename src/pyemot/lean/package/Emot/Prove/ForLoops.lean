module
public meta import Emot.Guess.Loop
public meta import Emot.Prove.Syntax
/- Reading a `for` loop or a fold: its state, its start and its step. -/
public meta section
namespace Emot.Prove
open Lean Meta Guess
set_option hygiene false

/-- A `for` loop in `Id`, or a fold. -/
structure Written where
  term : Expr
  collection : Expr
  init : Expr
  /-- Takes the element, for `for h : x in …` a proof, and the state. -/
  body : Expr
  /-- The term for `generalize`, given the collection and the start, with a hole for the body. -/
  pattern : Term → Term → MetaM Term

def written? (term : Expr) : Option Written :=
  let loop (name : Name) (m collection init body : Expr) :=
    if m.isConstOf ``Id then some ⟨term, collection, init, body, fun xs init => `($(mkIdent name) (m := Id) $xs $init _)⟩ else none
  match_expr term with
  | forIn m _ _ _ _ collection init body => loop `forIn m collection init body
  | forIn' m _ _ _ _ _ collection init body => loop `forIn' m collection init body
  | List.foldl _ _ body init list => some ⟨term, list, init, body, fun list init => `(List.foldl _ $init $list)⟩
  | Array.foldl _ _ body init array _ _ => some ⟨term, array, init, body, fun array init => `(Array.foldl _ $init $array)⟩
  | _ => none

def Written.isFold (loop : Written) : Bool := loop.term.isAppOf ``List.foldl || loop.term.isAppOf ``Array.foldl

def hasFold (e : Expr) : Bool := (e.find? fun t => t.isConstOf ``List.foldl || t.isConstOf ``Array.foldl).isSome

/-- The loops of `e` that wait for no other's result. Beside a `for` loop, a fold is taken to belong to the spec. -/
def loopsIn (e : Expr) : Array Written :=
  let all := ((subterms e).filterMap written?).filter fun loop => !(loop.isFold && hasFor e)
  all.filter fun loop => !all.any fun other => other.term != loop.term && other.term.occurs loop.term

/-- Rewrites after which a loop runs over a list. Those that this Lean lacks are passed over. -/
def toListRules : List (Name × Bool) := [
  (`Array.forIn_toList, true), (`Array.forIn'_toList, true), (`Array.foldl_toList, true), (`foldl_as_loop, false),
  (`Std.Legacy.Range.forIn_eq_forIn_range', false), (`Std.Legacy.Range.forIn'_eq_forIn'_range', false),
  (`Std.Legacy.Range.size, false), (`Nat.add_sub_cancel, false), (`Nat.div_one, false),
  (`Nat.sub_zero, false), (`half_open_as_list, false), (`closed_as_list, false), (`List.range_eq_range', false),
  (`String.forIn_eq_forIn_toList, false)]

/-- The tuple in which `do` keeps its variables, as a constructor with its type arguments and two types. -/
def pair? (type : Expr) : Option (Expr × Expr × Expr) := do
  let (make, a, b) ← (type.app2? ``Prod).map (``Prod.mk, ·) <|> (type.app2? ``MProd).map (``MProd.mk, ·)
  return (mkAppN (mkConst make type.getAppFn.constLevels!) type.getAppArgs, a, b)

/-- The types and values of the variables in a state. A variable that is itself a pair counts as two. -/
partial def components (type value : Expr) : MetaM (Array (Expr × Expr)) := do
  let some (make, a, b) := pair? type | return if (← whnfR type).isConstOf ``PUnit then #[] else #[(type, value)]
  let part (i : Nat) :=
    if value.isAppOfArity make.getAppFn.constName! 4 then pure (value.getArg! (2 + i))
    else mkProjection value (if i == 0 then `fst else `snd)
  return (← components a (← part 0)) ++ (← components b (← part 1))

def patternOf (parts : Array (Term × TSyntax `rcasesPat)) : MetaM (Term × TSyntax `rcasesPat) := do
  if let #[only] := parts then return only
  return (← `(⟨$(parts.map (·.1)),*⟩), ← `(rcasesPat| ⟨$[$(parts.map (·.2)):rcasesPat],*⟩))

/-- The state that has these variables, and the parts of a pattern for it: for `fun`, and for `rintro`. -/
partial def assemble (type : Expr) : StateT (List Expr) MetaM (Expr × Array (Term × TSyntax `rcasesPat)) := do
  if let some (make, a, b) := pair? type then
    let ((first, names), (second, more)) := (← assemble a, ← assemble b)
    return (mkApp2 make first second, #[← patternOf names] ++ more)
  if let .const ``PUnit levels ← whnfR type then return (mkConst ``PUnit.unit levels, #[(← `(_), ← `(rcasesPat| _))])
  let x ← modifyGet fun xs => (xs.head!, xs.tail)
  let name ← localName x
  return (x, #[(name, ← `(rcasesPat| $name:ident))])

/-- The author's names for a loop's variables, with their types. The body binds them first. -/
def authorsNames (definitions : Array Name) (stateType : Expr) : MetaM (Array (Name × Expr)) := do
  let rec lets : Expr → Array (Name × Expr)
    | .letE name type _ rest _ =>
      (if name.hasMacroScopes || name.isImplementationDetail then #[]
       else #[(name, type)]) ++ lets rest
    | .mdata _ inner => lets inner
    | _ => #[]
  let bodies ← definitions.filterMapM fun name => return (← getConstInfo name).value?.bind <| (·.find? fun
    | .lam _ type rest _ => type == stateType && !(lets rest).isEmpty
    | _ => false)
  return bodies.flatMap (lets ·.bindingBody!)

/-- One step of a loop over a list. -/
@[expose] def stepOver {α β} (xs : List α) (f : α → β → ForInStep β) (seen : List α) (s : β) : Option (List α × β) :=
  match xs.drop seen.length with
  | [] => none
  | x :: _ => match f x s with | .yield t => some (seen ++ [x], t) | .done _ => none

/-- One step of a loop over a range. -/
@[expose] def stepUpTo {β} (stop : Nat) (f : Nat → β → ForInStep β) (i : Nat) (s : β) : Option (Nat × β) :=
  if i < stop then match f i s with | .yield t => some (i + 1, t) | .done _ => none else none

/-- The rest of a loop. -/
@[expose] def finishOver {α β} (f : α → β → ForInStep β) (s : β) : List α → β
  | [] => s
  | x :: xs => match f x s with | .yield t => finishOver f t xs | .done t => t

/-- All the prefixes of a list. -/
@[expose] def prefixes {α} (xs : List α) : List (List α) := (List.range (xs.length + 1)).map xs.take

/-- That each test of the element alone came out one way for all that is `seen`, as when nothing has left early. -/
def uniformTests (body s : Expr) (type : Expr) (seen : Expr → MetaM (Array Expr)) : MetaM (Array Expr) :=
  withLocalDeclD `k type fun k => do
    let tests := (subterms (body.beta #[k, s])).filterMap fun e => if e.isAppOfArity ``ite 5 then e.getArg! 1 else none
    let own := tests.filter fun test => has test k && !test.hasAnyFVar s.containsFVar
    (own ++ own.map negate).mapM fun test => do mkForallFVars #[k] (← mkArrowN (← seen k) test)

/-- A loop over a list, once it is read. -/
structure Reading where
  loop : Guess.Loop
  /-- For the state, in `fun` and `rintro`. -/
  pattern : Term × TSyntax `rcasesPat

/-- Read a loop over a list, whose result the `goal` calls `result`. The state's variables last as long as `k`. -/
def Written.read {α} [Inhabited α] (w : Written) (result goal : Expr) (names : Array (Name × Expr))
    (k : Reading → SearchM α) : SearchM α := do
  let stateType := (← inferType w.term.appFn!).bindingDomain!.getForallBody.getAppArgs.back!.appArg!
  let element := (← typeOf w.collection).appArg!
  let body ← if w.term.isAppOf ``forIn then pure w.body else
    forallBoundedTelescope (← inferType w.body) (some 2) fun xs _ => do
      mkLambdaFVars #[xs[0]!] (w.body.beta #[xs[0]!, mkApp (mkConst ``lcProof) (← inferType xs[1]!)])
  let starts ← components stateType w.init
  let mut (unused, stems) := (names, #[])
  for (type, _) in starts do
    let own := unused.find? (·.2 == type)
    unused := own.elim unused unused.erase
    stems := stems.push (own.elim "s" (toString ·.1))
  let range := (w.collection.app3? ``List.range').filter (·.2.2.nat? == some 1)
  let (stem, first) ← range.elim (return ("seen", ← mkListLit element [])) fun (a, _) => pure ("i", a)
  let fresh ← freshNames (#[stem] ++ stems)
  let types := #[← inferType first] ++ starts.map (·.1)
  let declarations := (fresh.zip types).map fun (n, t) => (.mkSimple n, fun _ => pure t)
  withLocalDeclsD declarations fun state => do
    let ((s, parts), _) ← (assemble stateType).run state.toList.tail
    let far := state[0]!
    let (progress, step, rest, places, seen) ← match range with
      | some (a, n, one) => do
        let stop ← if a.nat? == some 0 then pure n else mkAdd a n
        let from_ (start count : Expr) := mkApp3 w.collection.getAppFn start count one
        let seen (k : Expr) : MetaM _ := do (if a.nat? == some 0 then #[] else #[mkLe a k]).push (mkLt k far) |>.mapM id
        pure (Progress.range stop, ← mkAppM ``stepUpTo #[stop, body, far, s], from_ far (← mkSub stop far),
          from_ a (← mkAdd n one), seen)
      | none => do
        let rest ← mkAppM ``List.drop #[← mkAppM ``List.length #[far], w.collection]
        pure (Progress.list w.collection, ← mkAppM ``stepOver #[w.collection, body, far, s], rest,
          ← mkAppM ``prefixes #[w.collection], fun k => return #[← mkAppM ``Membership.mem #[far, k]])
    let flat ← withLocalDeclD `p (← inferType step).appArg! fun p => do
      let values := (← components stateType (← mkProjection p `snd)).map (·.2)
      mkLambdaFVars #[p] (← tuple (#[← mkProjection p `fst] ++ values))
    k { pattern := ← patternOf parts
        loop := { state, progress, places, hints := ← uniformTests body s element seen
                  initial := #[first] ++ starts.map (·.2), endings := #[goal.replaceFVar result s]
                  next := ← mkAppM ``Option.map #[flat, step]
                  claim := goal.replaceFVar result (← mkAppM ``finishOver #[body, s, rest]) } }

end Emot.Prove
