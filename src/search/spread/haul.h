// What a member found in one range, and its form in a report.
#ifndef UR_SEARCH_SPREAD_HAUL_H
#define UR_SEARCH_SPREAD_HAUL_H

#include "cluster/lead.h"
#include "search/scan.h"

// Zero-initialise. The lists are reused from one range to the next.
typedef struct {
  ur_u128 first, last;
  UR_LIST(ur_u128) matches;
  UR_LIST(ur_value) notes; // As in ur_notes.
  uint64_t unfinished, replayed, most_fitted;
  bool all_replayed;
  ur_diag first_unfinished; // Only with some `unfinished`.
} ur_haul;

void ur_haul_release(ur_haul *haul);

void ur_haul_write(ur_buf *out, const ur_haul *haul);

// UR_NO if the report is malformed for this scan; else UR_OK or UR_ERR_MEMORY. Sets no diagnostic.
ur_status ur_haul_read(ur_haul *out, ur_report report, const ur_scan *scan);

#endif
