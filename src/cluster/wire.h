// The messages between rank 0 and the members, and how their fields are written.
//
// Each starts with its kind and the number of its job, so that a late one is known for stale.
// Numbers are little-endian, since hosts may differ.
#ifndef UR_CLUSTER_WIRE_H
#define UR_CLUSTER_WIRE_H

#include "base/diag.h"
#include "base/value.h"
#include "unroll/cluster.h"

// JOB, FAILURE, STOP, DISMISSAL and FAREWELL keep their form in every version, as far as it takes
// to refuse another.
typedef enum {
  // From rank 0.
  UR_MESSAGE_JOB = 1,   // Version, identity, question.
  UR_MESSAGE_RANGE,     // First, count.
  UR_MESSAGE_STOP,      // Ends every job.
  UR_MESSAGE_DISMISSAL, // Comes between jobs.
  // To rank 0.
  UR_MESSAGE_READY,    // Version, identity, pace, grain.
  UR_MESSAGE_REPORT,   // First, count done, seconds, status, its diagnostic if any, findings.
  UR_MESSAGE_WARNING,  // Diagnostic.
  UR_MESSAGE_FAILURE,  // Status, diagnostic.
  UR_MESSAGE_FAREWELL, // The last that a member sends.
} ur_message_kind;

// A member holds the range that it works on, and the next.
enum { UR_RANGES_HELD = 2 };

// A hand-out is sized to take this long.
#define UR_RANGE_SECONDS 0.25

// Whether a failure is the search's own, which one machine would meet too, and not a member's.
static inline bool ur_is_verdict(uint64_t status) {
  return status == UR_ERR_BUDGET || status == UR_ERR_LIMIT;
}

ur_buf ur_message_start(ur_message_kind kind, uint64_t job);
// Frees the message. UR_ERR_MEMORY or UR_ERR_SYSTEM.
ur_status ur_message_send(ur_buf *message, const ur_transport *transport, unsigned to);

void ur_put_number(ur_buf *out, uint64_t number);
void ur_put_wide(ur_buf *out, ur_u128 number);
void ur_put_real(ur_buf *out, double real);
void ur_put_bytes(ur_buf *out, const void *bytes, size_t length);
void ur_put_text(ur_buf *out, const char *text);
void ur_put_diag(ur_buf *out, const ur_diag *diag);

// `is_bad` sticks once a field is cut short or out of range, so a reader checks once, at the end.
// Such a field reads as zero or empty.
typedef struct {
  const char *at;
  size_t left;
  bool is_bad;
} ur_reader;

uint64_t ur_get_number(ur_reader *in);
uint64_t ur_get_up_to(ur_reader *in, uint64_t most);
ur_u128 ur_get_wide(ur_reader *in);
double ur_get_real(ur_reader *in); // Finite, and not negative.
// These two point into the message, and end in a NUL.
const char *ur_get_bytes(size_t *length, ur_reader *in);
const char *ur_get_text(ur_reader *in);
void ur_get_diag(ur_diag *out, ur_reader *in);

static inline bool ur_read_exactly(const ur_reader *in) { return !in->is_bad && in->left == 0; }

// Sleeps while there is no message: briefly at first, then longer. Zero *naps when one comes.
void ur_nap(unsigned *naps);

#endif
