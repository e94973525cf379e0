module
public import Emot.Library.Roles
public import Emot.Library.Tentative
/- Lean's own lemmas in our rewrite sets and in their roles. -/
public section
namespace Emot.Library
set_option linter.deprecated false

tentatively

attribute [emot_logic] List.all_eq_true List.any_eq_true Array.all_eq_true' Array.any_eq_true' decide_eq_true_eq
  Bool.and_eq_true Bool.or_eq_true Bool.not_eq_true' Bool.not_eq_false' decide_eq_false_iff_not beq_iff_eq bne_iff_ne
  beq_eq_false_iff_ne List.all_eq_false List.any_eq_false List.contains_iff_mem List.elem_iff Array.contains_iff_mem
  List.isPerm_iff List.isEmpty_iff Array.isEmpty_iff_size_eq_zero List.mem_range List.mem_range'_1 ge_iff_le gt_iff_lt
  ne_eq String.toList_ofList List.size_toArray List.getElem!_toArray List.mem_toArray List.contains_toArray
  List.getElem!_cons_zero List.getElem!_cons_succ Array.length_toList Array.getElem!_toList Array.mem_toList_iff
  Fin.getElem_fin Fin.getElem!_fin List.get_eq_getElem Fin.forall_iff Fin.exists_iff exists_prop Int.ofNat_eq_natCast
  Int.toNat_natCast Option.map_some Option.map_none Option.getD_some Option.getD_none Option.some.injEq Prod.mk.injEq
  Option.isSome_some Option.isSome_none Option.isNone_some Option.isNone_none Option.get!_some List.take_zero and_imp
  Nat.zero_le eq_iff_iff Classical.not_not true_and and_true false_and and_false true_or or_true false_or or_false
  true_implies false_implies implies_true imp_false iff_true true_iff iff_false false_iff not_true_eq_false
  not_false_eq_true if_true if_false Bool.false_eq_true Bool.true_eq_false eq_self Nat.le_refl Int.le_refl forall_eq'
  forall_eq exists_eq_left' exists_false

attribute [emot_slices] Array.take_eq_extract Array.drop_eq_extract List.forall_mem_map List.forall_mem_filter
  List.forall_mem_flatMap List.flatMap_eq_nil_iff List.map_eq_nil_iff List.filter_eq_nil_iff

attribute [emot_members] List.mem_flatMap List.mem_map List.mem_filter List.mem_range decide_eq_true_eq

attribute [emot_quantifiers] Array.length_toList Array.getElem!_toList

attribute [emot_positions] Array.length_toList Array.getElem!_toList

attribute [emot_step] List.pairwise_cons List.take_of_length_le List.range_succ

attribute [emot_hint] Nat.le_mul_of_pos_right Nat.div_add_mod Nat.mod_lt Nat.lt_two_pow_self Int.mul_ediv_add_emod
  Int.emod_lt_of_pos Int.emod_nonneg Int.ediv_nonneg Nat.div_lt_self Nat.div_le_self

attribute [emot_about List.nil] List.length_pos_iff List.take_eq_nil_iff
attribute [emot_about List.take] List.take_add_one
attribute [emot_about List.headD] List.headD_eq_head?_getD
attribute [emot_about List.head?] List.head?_filter
attribute [emot_about List.getLast!] List.getLast!_eq_getElem!
attribute [emot_about List.Perm] List.perm_iff_count
attribute [emot_about List.count] List.count_pos_iff
attribute [emot_about List.countP] List.countP_eq_length_filter
attribute [emot_about Prod.Lex] Prod.lex_def
attribute [emot_about Dvd.dvd] Nat.dvd_iff_mod_eq_zero Int.dvd_iff_emod_eq_zero

end_tentatively

end Emot.Library
