// Rank 0's account of a job's candidates: which are free, which are handed out, and which are done
// but wait for earlier ones.
#ifndef UR_CLUSTER_BACKLOG_H
#define UR_CLUSTER_BACKLOG_H

#include "cluster/wire.h"

// Once what waits takes this much memory, only the very first candidates are handed out.
enum { UR_BACKLOG_BYTES = 32 << 20 };

typedef struct ur_piece {
  struct ur_piece *next;
  ur_u128 first, last;
  enum { UR_PIECE_FREE, UR_PIECE_OUT, UR_PIECE_DONE } state;
  char *findings; // Of one that is done.
  size_t length;
} ur_piece;

// Zero-initialise. The pieces ascend.
typedef struct {
  ur_piece *oldest, *newest, *first_free;
  double free_count; // Of candidates.
  size_t held_bytes;
} ur_backlog;

void ur_backlog_release(ur_backlog *backlog);

// Adds free candidates, which follow all others. False when there is no memory.
bool ur_backlog_add(ur_backlog *backlog, ur_u128 first, ur_u128 last);

// The free piece that would be handed out next; NULL if there is none, or too much waits.
const ur_piece *ur_backlog_offer(const ur_backlog *backlog);

// Hands out up to `count` candidates of the offer. NULL when there is no memory.
ur_piece *ur_backlog_claim(ur_backlog *backlog, uint64_t count);

// The first `count` of a piece are done, with a copy of these findings; the rest are free again.
// False when there is no memory.
bool ur_backlog_finish(ur_backlog *backlog, ur_piece *piece, uint64_t count, ur_reader findings);

// Forgets the oldest piece, which must be done.
void ur_backlog_drop_oldest(ur_backlog *backlog);

#endif
