// Linear forms modulo m, over one input x and a few integers that are not understood.
#ifndef UR_STREAM_FORM_H
#define UR_STREAM_FORM_H

#include "base/modular.h"
#include "term/term.h"

enum { UR_MAX_ATOMS = 12 };

typedef enum {
  UR_ATOM_SHIFTED,  // The term's value over 2^by, rounded down.
  UR_ATOM_QUOTIENT, // The term's value over `by`, rounded to zero.
  UR_ATOM_WRAPS,    // How many times the term's own operation wrapped around.
} ur_atom_kind;

typedef struct {
  ur_u128 weight; // Never 0 in a form.
  ur_u128 by;
  ur_term term;
  ur_atom_kind kind;
} ur_atom;

// `affine` of x, plus each atom times its weight.
typedef struct {
  ur_affine affine;
  unsigned count;
  bool lost; // It needed too many atoms, and means nothing.
  ur_atom atoms[UR_MAX_ATOMS];
} ur_form;

// Constants and weights are already reduced.
void ur_form_set(ur_form *form, ur_u128 constant);
void ur_form_add_constant(ur_form *form, ur_u128 constant, ur_u128 m);
void ur_form_add_atom(ur_form *form, ur_atom atom, ur_u128 m);
// Adds weight * other, which must be another form.
void ur_form_add(ur_form *form, const ur_form *other, ur_u128 weight, ur_u128 m);
// Whether every coefficient is a multiple of `divisor`, which divides the form's modulus.
bool ur_form_vanishes(const ur_form *form, ur_u128 divisor);

// The residue of an integer of this type.
static inline ur_u128 ur_residue(ur_scalar type, ur_value value, ur_u128 m) {
  return type.kind == UR_SIGNED ? ur_mod_signed(ur_as_integer(type, value), m) : ur_mod(value, m);
}

// Runs backwards when they share no key.
static inline ur_range ur_shared_keys(ur_range a, ur_range b) {
  return (ur_range){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

// 2^bits modulo m, for 0 to 128 bits.
static inline ur_u128 ur_mod_two_to(unsigned bits, ur_u128 m) {
  return ur_mod_add(ur_mod(ur_mask(bits), m), 1, m);
}

static inline ur_u128 ur_mod_negate(ur_u128 a, ur_u128 m) { return ur_mod_sub(0, a, m); }

// A bit pattern as base + d, wrapped to its type's width, where the integer d runs from 0 to
// `width`. Arithmetic on spreads is exact, so an overflow that is later undone leaves no trace.
typedef struct {
  ur_value base;
  ur_u128 width;
  bool unbounded; // Then d may be any integer.
  ur_form offset; // d.
} ur_spread;

void ur_spread_add(ur_spread *spread, const ur_spread *other, ur_u128 m);
void ur_spread_negate(ur_spread *spread, ur_u128 m);
void ur_spread_scale(ur_spread *spread, ur_u128 factor, ur_u128 m);
// The same for a factor of this type, which may be negative.
void ur_spread_multiply(ur_spread *spread, ur_scalar type, ur_value factor, ur_u128 m);
// Keeps the part whose keys in `type` can lie in `keys`. False when there is none.
bool ur_spread_narrow(ur_spread *spread, ur_scalar type, ur_range keys, ur_u128 m);
// Whether it stays clear of the type's ends, so that its value is that of `base` plus d.
bool ur_spread_fits(const ur_spread *spread, ur_scalar type);

static inline ur_u128 ur_spread_first_key(const ur_spread *spread, ur_scalar type) {
  return ur_key(type, spread->base & ur_mask(type.bits));
}

#endif
