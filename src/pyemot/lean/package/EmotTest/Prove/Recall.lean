import Emot.Prove.Rules.Recall
import Emot.Prove.Rules.Stated
import Emot.Worker.Search
import EmotTest.Harness
/- A lemma that was kept serves for the same definitions under other names, and for no others. -/
open Lean Elab Emot Prove

inductive Heap | empty | fork (l r : Heap)
def Heap.flip : Heap → Heap
  | .empty => .empty
  | .fork l r => .fork (flip r) (flip l)

inductive Bush | bare | twig (left right : Bush)
def Bush.mirror : Bush → Bush
  | .bare => .bare
  | .twig a b => .twig (mirror b) (mirror a)
def Bush.prune : Bush → Bush
  | .bare => .bare
  | .twig a _ => .twig (prune a) .bare

def goalOf (statement : String) : TermElabM MVarId := do
  return (← Meta.mkFreshExprMVar (← Term.withSynthesize (Term.elabType (← parse `term statement)))).mvarId!

def recalling (how statement : String) : TermElabM Unit := do
  let script (text : String) := return Script.foreign (← (← parseBlock text).getDM failure)
  let l : Lemma := { name := "flip_flip", binders := "(h : Heap)", statement := "h.flip.flip = h", script := ← script how }
  let kept ← toKeep (← goalOf "Heap.empty.flip.flip = .empty") { script := ← script "exact flip_flip _", lemmas := #[l] } 96
  let asked : SearchRequest := ⟨0, 600000, none, none, none, some #["not JSON", kept[0]!], none, none, none, none⟩
  let config := (← asked.config).set { only := #[recallLemmas.name] : Prove.Options }
  let some proof := (← SearchM.startWith config (searchProof (← goalOf statement))).proof | logInfo "none"
  logInfo (lines (((← theoremsFor proof 96).map (·.2)).push (← proof.script.text 96)))

/--
info: theorem mirror_mirror (h : Bush) : h.mirror.mirror = h := by
  induction h <;> simp_all [Bush.mirror]
simp [mirror_mirror]
-/
#guard_msgs in
run_elab recalling "induction h <;> simp_all [Heap.flip]" "∀ b : Bush, b.mirror.mirror.prune = b.prune"

/-- info: none -/
#guard_msgs in
run_elab recalling "induction h <;> simp_all [Heap.flip]" "∀ b : Bush, b.prune.prune = b"

/-- info: none -/
#guard_msgs in
run_elab recalling "rfl" "∀ b : Bush, b.mirror.mirror = b"

/-- info: none -/
#guard_msgs in
run_elab recalling "run_tac pure ()\ninduction h <;> simp_all [Heap.flip]" "∀ b : Bush, b.mirror.mirror = b"
