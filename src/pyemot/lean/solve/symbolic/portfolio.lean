-- Whole proofs, one a line, for a Lean on which the search does not compile.
simp_all [DEFINITIONS]
simp_all [DEFINITIONS] <;> (repeat' split) <;> omega
grind [DEFINITIONS]
simp_all [DEFINITIONS] <;> aesop
