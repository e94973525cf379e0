module
public import Emot.Library.Tentative
/- What is true after a loop, from an invariant. A `break` or a `return` must reach the goal on its own. -/
public section
namespace Emot.Library

tentatively

@[emot_lemma]
theorem list_loop {α β} {motive : β → Prop} {xs : List α} {init : β}
    {f : (x : α) → x ∈ xs → β → ForInStep β} (inv : List α → β → Prop) (start : inv [] init)
    (step : ∀ seen x rest s h, xs = seen ++ x :: rest → inv seen s → ∀ next, f x h s = next →
      match next with | .yield t => inv (seen ++ [x]) t | .done t => motive t)
    (finish : ∀ s, inv xs s → motive s) :
    ∀ r : Id β, forIn' xs init f = r → motive r := by
  rintro _ rfl
  induction xs generalizing inv init with
  | nil => exact finish _ start
  | cons x xs ih =>
    have first := step [] x xs init (by simp) rfl start _ rfl
    rw [List.forIn'_cons]
    simp only [bind]
    split <;> rename_i eq <;> simp only [eq] at first
    · exact first
    · exact ih (fun seen => inv (x :: seen)) first
        (fun seen y rest s _ eq => step (x :: seen) y rest s _ (by simp [eq])) finish

@[emot_lemma]
theorem range_loop {β} {motive : β → Prop} {a n : Nat} {init : β}
    {f : (i : Nat) → i ∈ List.range' a n → β → ForInStep β} (inv : Nat → β → Prop) (start : inv a init)
    (step : ∀ i s h, a ≤ i ∧ i < a + n → inv i s → ∀ next, f i h s = next →
      match next with | .yield t => inv (i + 1) t | .done t => motive t)
    (finish : ∀ s, inv (a + n) s → motive s) :
    ∀ r : Id β, forIn' (List.range' a n) init f = r → motive r := by
  rintro _ rfl
  induction n generalizing a init with
  | zero => exact finish _ start
  | succ n ih =>
    have first := step a init (by simp) (by omega) start _ rfl
    simp only [List.range'_succ, List.forIn'_cons, bind]
    split <;> rename_i eq <;> simp only [eq] at first
    · exact first
    · exact ih first (fun i s _ _ => step i s _ (by omega))
        (fun s h => finish s (Nat.succ_add_eq_add_succ a n ▸ h))

@[emot_lemma]
theorem foldl_as_loop {α β} (f : β → α → β) (init : β) (xs : List α) :
    xs.foldl f init = forIn (m := Id) xs init fun x s => .yield (f s x) := by
  induction xs generalizing init <;> simp_all [bind, pure]

@[emot_lemma]
theorem place_in_list {α} {xs seen rest : List α} {x : α} (h : xs = seen ++ x :: rest) :
    seen.length < xs.length ∧ xs[seen.length]? = some x ∧
      xs.take seen.length = seen ∧ xs.take (seen.length + 1) = seen ++ [x] := by
  simp [h, List.take_append, List.take_of_length_le]

@[emot_lemma]
theorem half_open_as_list {β} (a b : Nat) (init : β) (f : Nat → β → Id (ForInStep β)) :
    forIn (a...b) init f = forIn (List.range' a (b - a)) init f := by
  have same : (a...b).toList = List.range' a (b - a) := by
    apply List.ext_getElem <;> simp
  simp only [forIn, Std.Rco.forIn'_eq_forIn'_toList, same]

@[emot_lemma]
theorem closed_as_list {β} (a b : Nat) (init : β) (f : Nat → β → Id (ForInStep β)) :
    forIn (a...=b) init f = forIn (List.range' a (b + 1 - a)) init f := by
  have same : (a...=b).toList = List.range' a (b + 1 - a) := by
    apply List.ext_getElem <;> simp
  simp only [forIn, Std.Rcc.forIn'_eq_forIn'_toList, same]

@[emot_lemma]
theorem except_loop {α β ε} (xs : List α) (init : β) (f : α → β → Except ε (ForInStep β)) :
    forIn xs init f =
      match forIn (m := Id) xs ((none : Option ε), init) fun x s => match f x s.2 with
        | .error e => .done (some e, s.2) | .ok (.done t) => .done (none, t) | .ok (.yield t) => .yield (none, t) with
      | (some e, _) => .error e | (none, t) => .ok t := by
  induction xs generalizing init with
  | nil => rfl
  | cons x xs ih => rcases h : f x init with _ | _ | _ <;> simp [h, ih, bind, Except.bind, pure, Except.pure]

@[emot_lemma]
theorem option_loop {α β} (xs : List α) (init : β) (f : α → β → Option (ForInStep β)) :
    forIn xs init f =
      match forIn (m := Id) xs ((none : Option Unit), init) fun x s => match f x s.2 with
        | none => .done (some (), s.2) | some (.done t) => .done (none, t) | some (.yield t) => .yield (none, t) with
      | (some _, _) => none | (none, t) => some t := by
  induction xs generalizing init with
  | nil => rfl
  | cons x xs ih => rcases h : f x init with _ | _ | _ <;> simp [h, ih, bind, pure]

@[emot_lemma]
theorem state_loop {α β σ m} [Monad m] [LawfulMonad m] (xs : List α) (init : β) (f : α → β → StateT σ m (ForInStep β)) (s : σ) :
    forIn xs init f s = forIn xs (init, s) fun x p => f x p.1 p.2 >>= fun r =>
      pure (match r.1 with | .done t => .done (t, r.2) | .yield t => .yield (t, r.2)) := by
  induction xs generalizing init s with
  | nil => rfl
  | cons x xs ih =>
    simp only [List.forIn_cons, bind_assoc, pure_bind]
    refine bind_congr fun ⟨r, t⟩ => ?_
    cases r <;> first | rfl | exact ih ..

@[emot_lemma]
theorem reader_loop {α β ρ m} [Monad m] (xs : List α) (init : β) (f : α → β → ReaderT ρ m (ForInStep β)) (r : ρ) :
    forIn xs init f r = forIn xs init fun x s => f x s r := by
  induction xs generalizing init with
  | nil => rfl
  | cons x xs ih =>
    simp only [List.forIn_cons]
    refine bind_congr fun step => ?_
    cases step <;> first | rfl | exact ih ..

@[emot_lemma]
theorem if_with_state {α σ m} (c : Prop) [Decidable c] (f g : StateT σ m α) (s : σ) :
    (if c then f else g) s = if c then f s else g s := by
  split <;> rfl

@[emot_lemma]
theorem if_with_reader {α ρ m} (c : Prop) [Decidable c] (f g : ReaderT ρ m α) (r : ρ) :
    (if c then f else g) r = if c then f r else g r := by
  split <;> rfl

end_tentatively

end Emot.Library
