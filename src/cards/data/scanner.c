#include "cards/data/scanner.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/span.h"
#include "base/text.h"
#include "cards/data/inflate.h"

enum { CHUNK = 256 << 10, DEEPEST = 64, LONGEST_STRING = 1 << 20 };

struct ur_scanner {
  ur_zlib zlib;
  gzFile file;
  int descriptor;
  double size;
  const char *path;
  const ur_host *host;
  ur_diag *diag;
  ur_status status;
  ur_buf text;
  uint64_t passed, line; // `passed` counts the bytes before this chunk.
  uint64_t line_start;   // Moved on by each byte that continues a character, which takes no column.
  size_t at, end;
  unsigned char chunk[CHUNK];
};

bool ur_scan_is_ok(const ur_scanner *s) { return s->status == UR_OK; }

void ur_scan_check(ur_scanner *s, ur_status status) {
  if (s->status == UR_OK)
    s->status = status;
  if (s->status != UR_OK)
    s->at = s->end;
}

void ur_scan_fail(ur_scanner *s, const char *message) {
  if (s->status != UR_OK)
    return;
  ur_diag_set(s->diag, UR_NOWHERE, "%s", message);
  ur_diag_place(s->diag, s->path, s->line, s->passed + s->at - s->line_start + 1);
  ur_scan_check(s, UR_ERR_INPUT);
}

static bool refill(ur_scanner *s) {
  if (s->status != UR_OK)
    return false;
  double done = s->size > 0 ? (double)lseek(s->descriptor, 0, SEEK_CUR) : (double)s->passed;
  ur_work work = {.task = "indexing cards", .done = done, .total = s->size};
  ur_scan_check(s, ur_host_poll(s->host, work, s->diag));
  if (s->status != UR_OK)
    return false;
  int count = s->zlib.gzread(s->file, s->chunk, CHUNK), error = Z_OK;
  s->passed += s->end;
  s->at = 0;
  s->end = count > 0 ? (size_t)count : 0;
  if (count <= 0)
    (void)s->zlib.gzerror(s->file, &error);
  if (error == Z_ERRNO)
    ur_scan_fail(s, strerror(errno));
  else if (error != Z_OK)
    ur_scan_fail(s, error == Z_BUF_ERROR ? "the file is cut off; download it again"
                                         : "the gzip data is damaged; download it again");
  return count > 0;
}

static int current(ur_scanner *s) { return s->at < s->end || refill(s) ? s->chunk[s->at] : EOF; }

static void fail_expecting(ur_scanner *s, const char *message) {
  ur_scan_fail(s, current(s) == EOF ? "the file is cut off; download it again" : message);
}

int ur_scan_peek(ur_scanner *s) {
  int c;
  for (; ur_is_space((char)(c = current(s))); s->at++)
    if (c == '\n') {
      s->line++;
      s->line_start = s->passed + s->at + 1;
    }
  return c;
}

static bool accept(ur_scanner *s, int c) {
  bool is_next = ur_scan_peek(s) == c;
  s->at += is_next;
  return is_next;
}

static void expect(ur_scanner *s, int c, const char *message) {
  if (!accept(s, c))
    fail_expecting(s, message);
}

static uint32_t read_hex(ur_scanner *s) {
  uint32_t code = 0;
  for (int i = 0; i < 4; i++, s->at++) {
    char c = ur_lower((char)current(s));
    if (!ur_is_digit(c) && (c < 'a' || c > 'f')) {
      fail_expecting(s, "\\u needs four hexadecimal digits");
      break;
    }
    code = code * 16 + (uint32_t)(ur_is_digit(c) ? c - '0' : c - 'a' + 10);
  }
  return code;
}

static uint32_t read_escape(ur_scanner *s) {
  static const char letters[] = "\"\\/bfnrtu", meanings[] = "\"\\/\b\f\n\r\t";
  int c = current(s);
  const char *letter = c > 0 ? strchr(letters, c) : NULL;
  if (!letter) {
    fail_expecting(s, "JSON has no such escape");
    return 0;
  }
  s->at++;
  return c == 'u' ? read_hex(s) : (uint32_t)meanings[letter - letters];
}

// A surrogate without its partner, and NUL, become U+FFFD.
static void add_escape(ur_scanner *s, ur_buf *out) {
  uint32_t code = read_escape(s);
  if (code >> 10 == 0x36 && current(s) == '\\') {
    s->at++;
    uint32_t low = read_escape(s);
    code = low >> 10 == 0x37 ? 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff) : 0;
  }
  if (out && code != '\r')
    ur_utf8_add(out, code == 0 || code >> 11 == 0x1b ? 0xfffd : code);
}

// `out` is NULL to skip it.
static void read_string(ur_scanner *s, ur_buf *out) {
  expect(s, '"', "expected a name in double quotes");
  for (int c; (c = current(s)) != '"';) {
    if (c < ' ' || (out && out->length > LONGEST_STRING)) {
      fail_expecting(s, "this string does not end");
      return;
    }
    if (c == '\\') {
      s->at++;
      add_escape(s, out);
      continue;
    }
    size_t stop = s->at, continuing = 0;
    while (stop < s->end && s->chunk[stop] >= ' ' && s->chunk[stop] != '"' &&
           s->chunk[stop] != '\\')
      continuing += (s->chunk[stop++] & 0xc0) == 0x80;
    s->line_start += continuing;
    if (out)
      ur_buf_add(out, s->chunk + s->at, stop - s->at);
    s->at = stop;
  }
  s->at++;
}

static void read_word(ur_scanner *s) {
  char word[64] = "";
  size_t length = 0;
  for (int c; length + 1 < sizeof word && (c = current(s)) > 0 &&
              (ur_is_letter((char)c) || ur_is_digit((char)c) || strchr("+-.", c));
       s->at++)
    word[length++] = (char)c;
  bool is_number = ur_is_digit(word[*word == '-']) && !word[strspn(word, "0123456789+-.eE")];
  if (!is_number && strcmp(word, "true") != 0 && strcmp(word, "false") != 0 &&
      strcmp(word, "null") != 0)
    fail_expecting(s, "expected a string or a number");
  ur_buf_puts(&s->text, word);
}

const char *ur_scan_scalar(ur_scanner *s) {
  s->text.length = 0;
  ur_buf_puts(&s->text, "");
  if (ur_scan_peek(s) == '"')
    read_string(s, &s->text);
  else
    read_word(s);
  if (s->text.failed && s->status == UR_OK)
    ur_scan_check(s, ur_fail_memory(s->diag));
  for (const char *at = s->text.text; s->status == UR_OK && *at;)
    if (!(*at & 0x80))
      at++;
    else if (ur_utf8_next(&at) > 0x10ffff)
      ur_scan_fail(s, "this string is not UTF-8");
  return s->status == UR_OK ? s->text.text : "";
}

bool ur_scan_item(ur_scanner *s, size_t index) {
  if (index == 0)
    expect(s, '[', "expected a list");
  if (accept(s, ']'))
    return false;
  if (index > 0)
    expect(s, ',', "expected ',' or ']'");
  return s->status == UR_OK;
}

static bool reach_key(ur_scanner *s, size_t index) {
  if (index == 0)
    expect(s, '{', "expected an object");
  if (accept(s, '}'))
    return false;
  if (index > 0)
    expect(s, ',', "expected ',' or '}'");
  if (ur_scan_peek(s) != '"')
    fail_expecting(s, "expected a name in double quotes");
  return s->status == UR_OK;
}

const char *ur_scan_member(ur_scanner *s, size_t index) {
  if (!reach_key(s, index))
    return NULL;
  const char *key = ur_scan_scalar(s);
  expect(s, ':', "expected ':'");
  return s->status == UR_OK ? key : NULL;
}

static void skip(ur_scanner *s, unsigned depth) {
  int c = ur_scan_peek(s);
  _Static_assert(DEEPEST == 64, "the message names the limit");
  if (depth > DEEPEST)
    ur_scan_fail(s, "this is nested too deeply to be card data: the limit is 64");
  else if (c == '"')
    read_string(s, NULL);
  else if (c == '[')
    for (size_t i = 0; ur_scan_item(s, i); i++)
      skip(s, depth + 1);
  else if (c == '{')
    for (size_t i = 0; reach_key(s, i); i++) {
      read_string(s, NULL);
      expect(s, ':', "expected ':'");
      skip(s, depth + 1);
    }
  else
    (void)ur_scan_scalar(s);
}

void ur_scan_skip(ur_scanner *s) { skip(s, 0); }

static void read_byte_order_mark(ur_scanner *s) {
  if (current(s) == EOF || s->end < 3)
    return;
  if (memcmp(s->chunk, "\xef\xbb\xbf", 3) == 0)
    s->line_start = s->at = 3;
  else if (s->chunk[0] >= 0xfe || !s->chunk[0] != !s->chunk[1])
    ur_scan_fail(s, "this looks like UTF-16; save it as UTF-8");
}

ur_status ur_scanner_open(ur_scanner **out, const char *path, const ur_host *host, ur_diag *diag) {
  ur_zlib zlib;
  UR_TRY(ur_zlib_load(&zlib, diag));
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "cannot read %s: %s", path, strerror(errno));
  ur_scanner *s = calloc(1, sizeof *s);
  if (!s || !(s->file = zlib.gzdopen(descriptor, "rb"))) {
    free(s);
    (void)close(descriptor);
    return ur_fail_memory(diag);
  }
  struct stat info;
  s->size = fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode) ? (double)info.st_size : 0;
  s->zlib = zlib;
  s->descriptor = descriptor;
  s->path = path;
  s->host = host;
  s->diag = diag;
  s->line = 1;
  read_byte_order_mark(s);
  *out = s;
  return UR_OK;
}

ur_status ur_scanner_close(ur_scanner *s) {
  ur_status status = s->status;
  (void)s->zlib.gzclose(s->file);
  ur_buf_free(&s->text);
  free(s);
  return status;
}
