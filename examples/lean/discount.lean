/-- Take `amount` off every price. Subtraction on `Nat` stops at zero. -/
def discount (prices : Array Nat) (amount : Nat) : Array Nat :=
  sorry

theorem discount_correct (prices : Array Nat) (amount : Nat) :
    (discount prices amount).size = prices.size ∧
    ∀ i, i < prices.size → (discount prices amount)[i]! = prices[i]! - amount := by
  sorry
