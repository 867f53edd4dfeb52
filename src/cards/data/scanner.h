// Reads JSON of any size, gzipped or not, a piece at a time. Jansson would build every record
// whole, and MTGJSON is a single one.
#ifndef UR_CARDS_DATA_SCANNER_H
#define UR_CARDS_DATA_SCANNER_H

#include "base/host.h"

typedef struct ur_scanner ur_scanner;

ur_status ur_scanner_open(ur_scanner **out, const char *path, const ur_host *host, ur_diag *diag);
// Gives the first failure, if there was one.
ur_status ur_scanner_close(ur_scanner *scanner);

// A failure sticks: after it, the file seems to have ended and nothing more is reported.
bool ur_scan_is_ok(const ur_scanner *scanner);
// Fails at the current line and column.
void ur_scan_fail(ur_scanner *scanner, const char *message);
// Fails unless `status`, whose diagnostic is already set, is UR_OK.
void ur_scan_check(ur_scanner *scanner, ur_status status);

// The next byte that is not space, which is left to be read; EOF at the end.
int ur_scan_peek(ur_scanner *scanner);

// For `for (size_t i = 0; ur_scan_item(s, i); i++)`, whose body reads or skips one value.
bool ur_scan_item(ur_scanner *scanner, size_t index);
// The same for an object. Gives the key, or NULL at its end.
const char *ur_scan_member(ur_scanner *scanner, size_t index);

// A string's content, or a number or other word as it is written. Like a key, it lasts until the
// next call.
const char *ur_scan_scalar(ur_scanner *scanner);
void ur_scan_skip(ur_scanner *scanner);

#endif
