#include "check/prover/boxes.h"

// A term's range costs about as much as BOUND_COST of its values.
enum { SMALL_BOX = 64, BOUND_COST = 8, MOST_DEPTH = 2048 };

// False after the last point of the box.
static bool next_point(ur_slice *slice) {
  for (size_t i = slice->inputs.count; i-- > 0;) {
    uint32_t place = slice->inputs.items[i];
    ur_scalar type = ur_slice_node(slice, place)->type;
    ur_u128 key = ur_key(type, slice->values[place]);
    bool carries = key == slice->ranges[place].high;
    slice->values[place] = ur_from_key(type, carries ? slice->ranges[place].low : key + 1);
    if (!carries)
      return true;
  }
  return false;
}

static bool go_through(ur_box_search *search, ur_slice *slice) {
  for (size_t i = 0; i < slice->inputs.count; i++) {
    uint32_t place = slice->inputs.items[i];
    slice->values[place] = ur_from_key(ur_slice_node(slice, place)->type, slice->ranges[place].low);
  }
  do {
    search->work -= (double)slice->steps.count;
    if (!ur_slice_compute(slice))
      continue;
    search->found = true;
    if (!search->take || !search->take(search->context, slice))
      return false;
  } while (next_point(slice));
  return true;
}

static uint32_t input_to_halve(const ur_box_search *search, const ur_slice *slice) {
  uint32_t best = 0;
  ur_u128 best_width = 0;
  for (size_t i = 0; i < slice->inputs.count; i++) {
    uint32_t place = slice->inputs.items[i];
    ur_u128 width = slice->ranges[place].high - slice->ranges[place].low;
    if (width && (!best || (search->widest_first ? width > best_width : width < best_width))) {
      best = place;
      best_width = width;
    }
  }
  return best;
}

static bool search_box(ur_box_search *search, ur_slice *slice, unsigned depth) {
  if (search->work < 0 || depth > MOST_DEPTH)
    return false;
  search->work -= BOUND_COST * (double)slice->steps.count;
  ur_range bound = ur_slice_bound(slice);
  if (!bound.high)
    return true;
  if (bound.low || ur_slice_volume(slice) <= SMALL_BOX)
    return go_through(search, slice);
  uint32_t place = input_to_halve(search, slice);
  ur_range whole = slice->ranges[place];
  ur_u128 middle = whole.low + (whole.high - whole.low) / 2;
  ur_range halves[] = {{whole.low, middle}, {middle + 1, whole.high}};
  bool upper_first = ur_plain_key(ur_slice_node(slice, place)->type, whole) > middle;
  bool complete = true;
  for (int i = 0; i < 2 && complete; i++) {
    slice->ranges[place] = halves[i ^ upper_first];
    complete = search_box(search, slice, depth + 1);
  }
  slice->ranges[place] = whole;
  return complete;
}

bool ur_search_boxes(ur_box_search *search, ur_slice *slice) {
  return search_box(search, slice, 0);
}
