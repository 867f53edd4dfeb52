#include "stream/form.h"

void ur_form_set(ur_form *form, ur_u128 constant) {
  form->affine = (ur_affine){0, constant};
  form->count = 0;
  form->lost = false;
}

void ur_form_add_constant(ur_form *form, ur_u128 constant, ur_u128 m) {
  form->affine.increment = ur_mod_add(form->affine.increment, constant, m);
}

void ur_form_add_atom(ur_form *form, ur_atom atom, ur_u128 m) {
  if (!atom.weight)
    return;
  for (unsigned i = 0; i < form->count; i++) {
    ur_atom *known = &form->atoms[i];
    if (known->term != atom.term || known->kind != atom.kind || known->by != atom.by)
      continue;
    known->weight = ur_mod_add(known->weight, atom.weight, m);
    if (!known->weight)
      *known = form->atoms[--form->count];
    return;
  }
  if (form->count == UR_MAX_ATOMS)
    form->lost = true;
  else
    form->atoms[form->count++] = atom;
}

void ur_form_add(ur_form *form, const ur_form *other, ur_u128 weight, ur_u128 m) {
  ur_u128 multiplier = ur_mod_mul(other->affine.multiplier, weight, m);
  form->affine.multiplier = ur_mod_add(form->affine.multiplier, multiplier, m);
  ur_form_add_constant(form, ur_mod_mul(other->affine.increment, weight, m), m);
  form->lost |= other->lost;
  for (unsigned i = 0; i < other->count; i++) {
    ur_atom atom = other->atoms[i];
    atom.weight = ur_mod_mul(atom.weight, weight, m);
    ur_form_add_atom(form, atom, m);
  }
}

static void scale_form(ur_form *form, ur_u128 weight, ur_u128 m) {
  form->affine = ur_affine_then(form->affine, (ur_affine){weight, 0}, m);
  unsigned kept = 0;
  for (unsigned i = 0; i < form->count; i++) {
    ur_atom atom = form->atoms[i];
    atom.weight = ur_mod_mul(atom.weight, weight, m);
    if (atom.weight)
      form->atoms[kept++] = atom;
  }
  form->count = kept;
}

bool ur_form_vanishes(const ur_form *form, ur_u128 divisor) {
  for (unsigned i = 0; i < form->count; i++)
    if (ur_mod(form->atoms[i].weight, divisor))
      return false;
  return !form->lost && !ur_mod(form->affine.multiplier, divisor) &&
         !ur_mod(form->affine.increment, divisor);
}

void ur_spread_add(ur_spread *spread, const ur_spread *other, ur_u128 m) {
  spread->base += other->base;
  spread->unbounded |= other->unbounded;
  spread->unbounded |= __builtin_add_overflow(spread->width, other->width, &spread->width);
  ur_form_add(&spread->offset, &other->offset, 1, m);
}

// -(base + d) = -(base + width) + (width - d)
void ur_spread_negate(ur_spread *spread, ur_u128 m) {
  spread->base = -(spread->base + spread->width);
  scale_form(&spread->offset, m - 1, m);
  ur_form_add_constant(&spread->offset, ur_mod(spread->width, m), m);
}

void ur_spread_scale(ur_spread *spread, ur_u128 factor, ur_u128 m) {
  spread->base *= factor;
  spread->unbounded |= __builtin_mul_overflow(spread->width, factor, &spread->width);
  scale_form(&spread->offset, ur_mod(factor, m), m);
}

void ur_spread_multiply(ur_spread *spread, ur_scalar type, ur_value factor, ur_u128 m) {
  if (type.kind == UR_SIGNED && (factor & ur_sign_bit(type))) {
    ur_spread_negate(spread, m);
    factor = -factor;
  }
  ur_spread_scale(spread, factor & ur_mask(type.bits), m);
}

bool ur_spread_narrow(ur_spread *spread, ur_scalar type, ur_range keys, ur_u128 m) {
  ur_u128 mask = ur_mask(type.bits);
  if (spread->unbounded || spread->width > mask)
    return true;
  ur_u128 first = (keys.low - ur_spread_first_key(spread, type)) & mask;
  ur_u128 last = (keys.high - ur_spread_first_key(spread, type)) & mask;
  if (first > last) {
    if (first <= spread->width)
      return true; // Both ends stay.
    first = 0;
  }
  if (first > spread->width)
    return false;
  spread->base += first;
  spread->width = (last < spread->width ? last : spread->width) - first;
  ur_form_add_constant(&spread->offset, ur_mod_negate(ur_mod(first, m), m), m);
  return true;
}

bool ur_spread_fits(const ur_spread *spread, ur_scalar type) {
  return !spread->unbounded &&
         spread->width <= ur_mask(type.bits) - ur_spread_first_key(spread, type);
}
