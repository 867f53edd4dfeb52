// Finds the terms that are a multiple of an earlier term modulo m, and builds such terms.
#ifndef UR_SWEEP_LOWER_RESIDUES_H
#define UR_SWEEP_LOWER_RESIDUES_H

#include "base/modular.h"
#include "sweep/lower/editor.h"

// A term whose value is `map` of the value of `root`, reduced to 0..modulus - 1.
typedef struct {
  ur_term root;     // UR_NO_TERM for any other term.
  uint32_t modulus; // At most 2^31, so that two residues add up within 32 bits.
  ur_affine map;
  bool is_chained; // It is computed by Schrage's method, or from another residue.
} ur_residue_form;

// By term. NULL when the pass has failed.
ur_residue_form *ur_find_residues(const ur_editor *editor);

// The form's value as a u32, straight from its root.
ur_term ur_build_residue(const ur_editor *editor, ur_residue_form form);

// (residue + addend) % modulus, for a u32 and a constant that are both below the modulus.
ur_term ur_add_residue(const ur_editor *editor, ur_term residue, ur_u128 addend, uint32_t modulus);

#endif
