module
public import Emot.Library.Roles
public import Emot.Library.Tentative
/- Facts of arithmetic that `omega` and `grind` do not find. -/
public section
namespace Emot.Library
set_option linter.deprecated false

tentatively

@[emot_lemma, emot_hint]
theorem mul_signs (a b : Int) :
    (a * b < 0 ↔ a < 0 ∧ 0 < b ∨ 0 < a ∧ b < 0) ∧ (a * b = 0 ↔ a = 0 ∨ b = 0) := by
  have := @Int.mul_pos a b; have := @Int.mul_neg_of_neg_of_pos a b
  have := @Int.mul_neg_of_pos_of_neg a b; have := @Int.mul_pos_of_neg_of_neg a b
  have := @Int.mul_eq_zero a b
  omega

@[emot_lemma]
theorem mod_wraps (a n : Nat) : (a < n → a % n = a) ∧ (n ≤ a → a < 2 * n → a % n = a - n) :=
  ⟨Nat.mod_eq_of_lt, fun low high => by rw [Nat.mod_eq_sub_mod low, Nat.mod_eq_of_lt (by omega)]⟩

@[emot_lemma, emot_opaque]
theorem square_root_spec {n r : Nat} (h : Nat.sqrt n = r) : r * r ≤ n ∧ n < (r + 1) * (r + 1) :=
  h ▸ ⟨Nat.sqrt_le n, Nat.lt_succ_sqrt n⟩

@[emot_lemma, emot_opaque]
theorem gcd_spec {a b r : Nat} (h : Nat.gcd a b = r) :
    r ∣ a ∧ r ∣ b ∧ a % r = 0 ∧ b % r = 0 ∧ (0 < a ∨ 0 < b → 0 < r) ∧ (∀ d, d ∣ a → d ∣ b → d ∣ r) ∧
      ∀ d, a % d = 0 → b % d = 0 → 0 < r → d ≤ r := by
  subst h
  simp only [← Nat.dvd_iff_mod_eq_zero]
  exact ⟨a.gcd_dvd_left b, a.gcd_dvd_right b, a.gcd_dvd_left b, a.gcd_dvd_right b, Nat.gcd_pos_iff.2,
    fun _ => Nat.dvd_gcd, fun _ x y pos => Nat.le_of_dvd pos (Nat.dvd_gcd x y)⟩

end_tentatively

end Emot.Library
