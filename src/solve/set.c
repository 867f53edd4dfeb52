#include "solve/set.h"

#include "base/modular.h"

static ur_u128 lesser(ur_u128 a, ur_u128 b) { return a < b ? a : b; }
static ur_u128 greater(ur_u128 a, ur_u128 b) { return a > b ? a : b; }

bool ur_set_has(const ur_set *set, ur_u128 key) { return ur_set_covers(set, (ur_range){key, key}); }

bool ur_set_covers(const ur_set *set, ur_range range) {
  for (uint32_t i = 0; i < set->count; i++)
    if (set->pieces[i].low <= range.low && range.high <= set->pieces[i].high)
      return true;
  return false;
}

bool ur_set_meets(const ur_set *set, ur_range range) {
  for (uint32_t i = 0; i < set->count; i++)
    if (set->pieces[i].low <= range.high && range.low <= set->pieces[i].high)
      return true;
  return false;
}

bool ur_set_includes(const ur_set *set, const ur_set *part) {
  for (uint32_t i = 0; i < part->count; i++)
    if (!ur_set_covers(set, part->pieces[i]))
      return false;
  return true;
}

bool ur_set_equal(const ur_set *a, const ur_set *b) {
  return a->count == b->count && memcmp(a->pieces, b->pieces, a->count * sizeof *a->pieces) == 0;
}

double ur_set_size(const ur_set *set) {
  double size = 0;
  for (uint32_t i = 0; i < set->count; i++)
    size += (double)(set->pieces[i].high - set->pieces[i].low) + 1;
  return size;
}

bool ur_set_members(ur_u128 *out, uint32_t *count, uint32_t limit, const ur_set *set) {
  *count = 0;
  for (uint32_t i = 0; i < set->count; i++) {
    ur_u128 extra = set->pieces[i].high - set->pieces[i].low;
    if (extra >= limit - *count)
      return false;
    for (uint32_t k = 0; k <= (uint32_t)extra; k++)
      out[(*count)++] = set->pieces[i].low + k;
  }
  return true;
}

static bool lies_clear_below(ur_range a, ur_range b) {
  return a.high < b.low && b.low - a.high > 1;
}

// Leaves count - 1 pieces.
static void fill_narrowest_gap(ur_range *pieces, uint32_t count) {
  uint32_t best = 1;
  for (uint32_t i = 2; i < count; i++)
    if (pieces[i].low - pieces[i - 1].high < pieces[best].low - pieces[best - 1].high)
      best = i;
  pieces[best].low = pieces[best - 1].low;
  memmove(pieces + best - 1, pieces + best, (count - best) * sizeof *pieces);
}

void ur_set_add(ur_set *set, ur_range range) {
  ur_range pieces[UR_SET_PIECES + 1];
  uint32_t count = 0;
  uint32_t i = 0;
  for (; i < set->count && lies_clear_below(set->pieces[i], range); i++)
    pieces[count++] = set->pieces[i];
  for (; i < set->count && !lies_clear_below(range, set->pieces[i]); i++)
    range =
        (ur_range){lesser(range.low, set->pieces[i].low), greater(range.high, set->pieces[i].high)};
  pieces[count++] = range;
  for (; i < set->count; i++)
    pieces[count++] = set->pieces[i];
  if (count > UR_SET_PIECES) {
    fill_narrowest_gap(pieces, count--);
    set->widened = true;
  }
  memcpy(set->pieces, pieces, count * sizeof *pieces);
  set->count = count;
}

void ur_set_unite(ur_set *set, const ur_set *other) {
  set->widened |= other->widened;
  for (uint32_t i = 0; i < other->count; i++)
    ur_set_add(set, other->pieces[i]);
}

static void add_overlap(ur_set *out, const ur_set *set, ur_range range) {
  for (uint32_t i = 0; i < set->count; i++) {
    ur_range both = {greater(range.low, set->pieces[i].low),
                     lesser(range.high, set->pieces[i].high)};
    if (both.low <= both.high)
      ur_set_add(out, both);
  }
}

ur_set ur_set_intersection(const ur_set *a, const ur_set *b) {
  ur_set out = {.widened = a->widened || b->widened};
  for (uint32_t i = 0; i < b->count; i++)
    add_overlap(&out, a, b->pieces[i]);
  return out;
}

ur_set ur_set_clip(const ur_set *set, ur_range range) {
  ur_set out = {.widened = set->widened};
  add_overlap(&out, set, range);
  return out;
}

ur_set ur_set_complement(const ur_set *set, ur_range range) {
  ur_set out = {0};
  for (uint32_t i = 0; i < set->count && set->pieces[i].low <= range.high; i++) {
    ur_range piece = set->pieces[i];
    if (piece.low > range.low)
      ur_set_add(&out, (ur_range){range.low, piece.low - 1});
    if (piece.high >= range.high)
      return out;
    range.low = greater(range.low, piece.high + 1);
  }
  ur_set_add(&out, range);
  return out;
}

ur_set ur_set_divide(const ur_set *set, ur_u128 factor) {
  ur_set out = {.widened = set->widened};
  for (uint32_t i = 0; i < set->count; i++) {
    ur_range piece = set->pieces[i];
    ur_range quotients = {piece.low ? (piece.low - 1) / factor + 1 : 0, piece.high / factor};
    if (quotients.low <= quotients.high)
      ur_set_add(&out, quotients);
  }
  return out;
}

ur_set ur_set_stretch(const ur_set *set, ur_u128 factor) {
  ur_set out = *set;
  for (uint32_t i = 0; i < out.count; i++) {
    out.pieces[i].low *= factor;
    out.pieces[i].high = out.pieces[i].high * factor + (factor - 1);
  }
  return out;
}

void ur_set_add_arc(ur_set *set, ur_u128 start, ur_u128 extra, ur_u128 modulus) {
  ur_u128 last = modulus - 1;
  start = ur_mod(start, modulus);
  if (extra >= last) {
    ur_set_add(set, (ur_range){0, last});
  } else if (extra <= last - start) {
    ur_set_add(set, (ur_range){start, start + extra});
  } else {
    ur_set_add(set, (ur_range){start, last});
    ur_set_add(set, (ur_range){0, extra - (last - start) - 1});
  }
}

ur_set ur_set_rotate(const ur_set *set, ur_u128 by, ur_u128 modulus) {
  ur_set out = {.widened = set->widened};
  by = ur_mod(by, modulus);
  for (uint32_t i = 0; i < set->count; i++) {
    ur_range piece = set->pieces[i];
    ur_set_add_arc(&out, ur_mod_add(ur_mod(piece.low, modulus), by, modulus),
                   piece.high - piece.low, modulus);
  }
  return out;
}

ur_set ur_set_negate(const ur_set *set, ur_u128 modulus) {
  ur_set out = {.widened = set->widened};
  for (uint32_t i = 0; i < set->count; i++) {
    ur_range piece = set->pieces[i];
    ur_set_add_arc(&out, ur_mod_sub(0, ur_mod(piece.high, modulus), modulus),
                   piece.high - piece.low, modulus);
  }
  return out;
}

static void unfold_piece(ur_set *out, const ur_set *residues, ur_u128 modulus, ur_range piece) {
  if ((piece.high - piece.low) / modulus > UR_SET_PIECES) {
    ur_set_add(out, piece);
    out->widened = true;
    return;
  }
  for (ur_u128 base = piece.low - ur_mod(piece.low, modulus);; base += modulus) {
    ur_u128 room = piece.high - base;
    ur_set part = ur_set_clip(residues, (ur_range){greater(piece.low, base) - base, room});
    for (uint32_t i = 0; i < part.count; i++)
      ur_set_add(out, (ur_range){base + part.pieces[i].low, base + part.pieces[i].high});
    if (room < modulus)
      return;
  }
}

ur_set ur_set_unfold(const ur_set *residues, ur_u128 modulus, const ur_set *within) {
  if (modulus == 0)
    return ur_set_intersection(residues, within);
  ur_set out = {.widened = residues->widened || within->widened};
  for (uint32_t i = 0; i < within->count; i++)
    unfold_piece(&out, residues, modulus, within->pieces[i]);
  return out;
}
