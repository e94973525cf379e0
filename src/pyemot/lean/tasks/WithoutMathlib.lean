-- Each line replaces a dropped import of Mathlib in the tasks that its comment names.
set_option relaxedAutoImplicit false -- for every task
notation "ℕ" => Nat -- for ℕ
notation "ℤ" => Int -- for ℤ
