// An IPS file is "PATCH", records, then "EOF". A record is an offset of 3 bytes and a length of 2,
// both big-endian, then that many bytes. A length of 0 would start a run-length record.
#include "patch/ips.h"

#include <inttypes.h>

enum { REACH = 1 << 24, LONGEST_RECORD = 0xFFFF, SPELLS_EOF = 0x454F46 };

static void add_big_endian(ur_buf *out, uint64_t number, unsigned size) {
  while (size-- > 0)
    ur_buf_add(out, &(unsigned char){(unsigned char)(number >> 8 * size)}, 1);
}

static void add_records(ur_buf *out, const char *bytes, uint64_t start, uint64_t end) {
  while (start < end) {
    if (start == SPELLS_EOF) // A reader would stop here, so take in the byte before.
      start--;
    uint64_t length = end - start < LONGEST_RECORD ? end - start : LONGEST_RECORD;
    add_big_endian(out, start, 3);
    add_big_endian(out, length, 2);
    ur_buf_add(out, bytes + start, length);
    start += length;
  }
}

static uint64_t end_of(ur_slot slot) { return ur_slot_offset(slot) + ur_slot_size(slot); }

static ur_status check_reach(ur_slot slot, ur_diag *diag) {
  if (end_of(slot) <= REACH)
    return UR_OK;
  ur_diag_set(diag, slot.param->span,
              "an .ips patch reaches only the first 16 MiB, and a change to %s ends at 0x%" PRIX64,
              slot.param->name, end_of(slot));
  ur_diag_hint(diag, "write a patched copy instead: give -o another ending");
  return UR_ERR_INPUT;
}

// A value goes in whole, though some of its bytes may not have changed.
ur_status ur_ips_write(ur_buf *out, const ur_changes *changes, const ur_game_file *patched,
                       ur_diag *diag) {
  ur_buf_puts(out, "PATCH");
  uint64_t start = 0, end = 0;
  for (size_t i = 0; i < changes->count; i++) {
    ur_slot slot = changes->items[i].slot;
    UR_TRY(check_reach(slot, diag));
    if (ur_slot_offset(slot) != end) {
      add_records(out, patched->bytes.text, start, end);
      start = ur_slot_offset(slot);
    }
    end = end_of(slot);
  }
  add_records(out, patched->bytes.text, start, end);
  ur_buf_puts(out, "EOF");
  return out->failed ? ur_fail_memory(diag) : UR_OK;
}
