#include "cluster/backlog.h"

#include <stdlib.h>
#include <string.h>

static double size_of(const ur_piece *piece) { return (double)(piece->last - piece->first) + 1; }

static void set_free(ur_backlog *backlog, ur_piece *piece) {
  piece->state = UR_PIECE_FREE;
  backlog->free_count += size_of(piece);
  if (!backlog->first_free || piece->first < backlog->first_free->first)
    backlog->first_free = piece;
}

bool ur_backlog_add(ur_backlog *backlog, ur_u128 first, ur_u128 last) {
  ur_piece *added = malloc(sizeof *added);
  if (!added)
    return false;
  *added = (ur_piece){.first = first, .last = last};
  *(backlog->oldest ? &backlog->newest->next : &backlog->oldest) = added;
  backlog->newest = added;
  set_free(backlog, added);
  return true;
}

const ur_piece *ur_backlog_offer(const ur_backlog *backlog) {
  bool has_room = backlog->held_bytes < UR_BACKLOG_BYTES;
  return has_room || backlog->first_free == backlog->oldest ? backlog->first_free : NULL;
}

// Leaves `count` candidates in a piece that has more. The rest follow it, in the same state.
static bool split(ur_backlog *backlog, ur_piece *piece, uint64_t count) {
  ur_piece *rest = malloc(sizeof *rest);
  if (!rest)
    return false;
  *rest = (ur_piece){piece->next, piece->first + count, piece->last, piece->state, NULL, 0};
  piece->next = rest;
  piece->last = rest->first - 1;
  if (backlog->newest == piece)
    backlog->newest = rest;
  return true;
}

ur_piece *ur_backlog_claim(ur_backlog *backlog, uint64_t count) {
  ur_piece *piece = backlog->first_free;
  if (count <= piece->last - piece->first && !split(backlog, piece, count))
    return NULL;
  piece->state = UR_PIECE_OUT;
  backlog->free_count -= size_of(piece);
  while (backlog->first_free && backlog->first_free->state != UR_PIECE_FREE)
    backlog->first_free = backlog->first_free->next;
  return piece;
}

bool ur_backlog_finish(ur_backlog *backlog, ur_piece *piece, uint64_t count, ur_reader findings) {
  if (count == 0) {
    set_free(backlog, piece);
    return true;
  }
  if (count <= piece->last - piece->first) {
    if (!split(backlog, piece, count))
      return false;
    set_free(backlog, piece->next);
  }
  piece->findings = malloc(findings.left + 1);
  if (!piece->findings)
    return false;
  memcpy(piece->findings, findings.at, findings.left);
  piece->length = findings.left;
  piece->state = UR_PIECE_DONE;
  backlog->held_bytes += sizeof *piece + piece->length;
  return true;
}

void ur_backlog_drop_oldest(ur_backlog *backlog) {
  ur_piece *dropped = backlog->oldest;
  backlog->oldest = dropped->next;
  backlog->held_bytes -= sizeof *dropped + dropped->length;
  free(dropped->findings);
  free(dropped);
}

void ur_backlog_release(ur_backlog *backlog) {
  while (backlog->oldest)
    ur_backlog_drop_oldest(backlog);
  *backlog = (ur_backlog){0};
}
