module
public meta import Emot.Prove.Rules.Unfolding
/- What `simp` needs to see through the operations of the library's monads. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- For each monad's instance, the operations to unfold. Names that this Lean lacks are passed over. -/
def monadOperations : Array (Name × Array Name) :=
  let plain := #[``pure, ``bind, ``Functor.map, ``SeqRight.seqRight, ``guard, ``failure]
  let raising := plain ++ #[``throw, ``throwThe, ``MonadExceptOf.throw, ``tryCatch, ``tryCatchThe, ``MonadExceptOf.tryCatch]
  let lifting := raising ++ #[``liftM, ``monadLift, ``MonadLift.monadLift, ``Id.run, `Function.comp_apply]
  let inside (monad : Name) (more : Array Name) := (#[`run, `mk, `pure, `bind, `map, `lift] ++ more).map (monad ++ ·)
  #[(`instMonadOption, #[``bind, ``pure, `Option.bind_eq_some_iff, `Option.bind_assoc]), (`instAlternativeOption, #[``guard, ``failure, ``pure]),
    (`Except.instMonad, raising ++ inside ``Except #[]), (`instMonadExceptOfExcept, raising ++ #[`Except.tryCatch]),
    (`ExceptT.instMonad, lifting ++ inside ``ExceptT #[`bindCont, `tryCatch]),
    (`OptionT.instMonad, lifting ++ inside ``OptionT #[`fail]),
    (`ReaderT.instMonad, lifting ++ #[``read, ``readThe, ``MonadReaderOf.read, `if_with_reader] ++ inside ``ReaderT #[`read, `failure]),
    (`StateT.instMonad, lifting ++ #[``MonadState.get, ``getThe, ``MonadStateOf.get, ``MonadState.set, ``MonadStateOf.set, ``modify,
      ``MonadState.modifyGet, ``MonadStateOf.modifyGet, `if_with_state] ++ inside ``StateT #[`run', `failure, `get, `set, `modifyGet])]

/-- What restates a constant of the library in the terms that `simp` and `grind` know. -/
def restatements : Array (Name × Array Name) :=
  monadOperations ++ #[(`List.isPerm, #[`List.isPerm_iff]), (`Nat.pow, #[`Nat.pow_eq]), (`List.Pairwise, #[`List.pairwise_append]),
    (`List.Nodup, #[`List.nodup_append]), (`List.replicate, #[`List.replicate_succ]), (``max, #[`Nat.max_le])]

/-- The restatements for the whole search. -/
def restating : ProveM (Array Name) := do
  if let some known := (← get).restating then return known
  let s ← scene
  let whole := conjoin ((← s.definitions.mapM (unfolding ·)).push s.statement)
  let instances ← (← whole.getUsedConstants.filterM (isOwnInstance ·)).mapM fun name => return (← getConstInfo name).value!
  let used := (conjoin (instances.push whole)).getUsedConstants
  let found ← (distinct ((restatements.filter (used.contains ·.1)).flatMap (·.2))).filterMapM (lemma? ·)
  modify ({ · with restating := found })
  return found

/-- A rewrite set of definitions and theorems. A rule with `true` is used from right to left. -/
def rewriteSet (rules : Array (Name × Bool)) : MetaM Simp.Context := do
  let theorems ← rules.foldlM (init := ({} : SimpTheorems)) fun all (name, back) => do
    if ← isProp (← getConstVal name).type then all.addConst name (inv := back) else all.addDeclToUnfold name
  Simp.mkContext {} #[theorems] (← getSimpCongrTheorems)

/-- Put `do` blocks in the terms of `if` and `match`. -/
@[emot_rule] def runMonads : Rule where
  name := "monads"
  stages := [.stated, .shaped]
  priority := 58
  moves view := do
    let (used, restating) := (← view.constants, ← restating)
    let isOperation (name : Name) := restating.contains name && monadOperations.any (·.2.contains name)
    unless used.any isOperation && !used.contains ``forIn do return #[]
    let rules := (← unfoldable view.all) ++ restating
    let tactic ← rewriting (← view.places) (← rewriteSet (rules.map (·, false)))
    return tactic.toArray.map ({ Move.light #[·] with patience := some (← limits).patience })

end Emot.Prove
