// The one reader of text as people save it.
#ifndef UR_BASE_TEXT_H
#define UR_BASE_TEXT_H

#include "base/arena.h"
#include "base/host.h"

enum { UR_TEXT_LIMIT = 64 << 20 }; // Bytes in one file.

// Makes a source from UTF-8, UTF-16 or Windows-1252, with or without a byte order mark. Line ends
// become "\n"; no-break spaces, typographic quotes and minus signs become their ASCII forms.
// The source, with its own copies of the name and the text, lives in `arena`.
ur_status ur_text_decode(const ur_source **out, ur_arena *arena, const char *name,
                         const void *bytes, size_t length, ur_diag *diag);

// The same for a file, read through the host. The source is named `path`.
ur_status ur_text_read(const ur_source **out, ur_arena *arena, const ur_host *host,
                       const char *path, ur_diag *diag);

// Appends a real file's bytes, stopping just past UR_TEXT_LIMIT. The caller checks `out->failed`.
ur_status ur_file_read(ur_buf *out, const char *path, ur_diag *diag);

// The same through the host, with `out->failed` checked.
ur_status ur_host_read(ur_buf *out, const ur_host *host, const char *path, ur_diag *diag);

// Steps over one character of a string that has not ended, or over one byte that starts none, for
// which it gives a code past U+10FFFF.
uint32_t ur_utf8_next(const char **text);
void ur_utf8_add(ur_buf *out, uint32_t code);

#endif
