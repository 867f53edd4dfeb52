#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

#include "base/list.h"
#include "base/printable.h"

enum { BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd, NO_CHARACTER = 0x110000 };

typedef struct {
  const unsigned char *at, *end;
} input;

static size_t left(const input *in) { return (size_t)(in->end - in->at); }

static bool starts_with(const input *in, const char *bytes, size_t length) {
  return left(in) >= length && memcmp(in->at, bytes, length) == 0;
}

static bool is_surrogate(uint32_t code) { return code >= 0xd800 && code <= 0xdfff; }

// Takes nothing when the bytes are not well formed.
static uint32_t next_utf8(input *in) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  unsigned lead = *in->at;
  if (lead < 0x80)
    return *in->at++;
  size_t size = 2U + (lead >= 0xe0) + (lead >= 0xf0);
  if (lead < 0xc0 || lead > 0xf4 || left(in) < size)
    return NO_CHARACTER;
  uint32_t code = lead & (0x7fU >> size);
  for (size_t i = 1; i < size; i++) {
    if ((in->at[i] & 0xc0) != 0x80)
      return NO_CHARACTER;
    code = code << 6 | (in->at[i] & 0x3fU);
  }
  if (code < least[size] || code >= NO_CHARACTER || is_surrogate(code))
    return NO_CHARACTER;
  in->at += size;
  return code;
}

// iconv's name for UTF-16 or UTF-32, or NULL for text in bytes.
static const char *wide_encoding(input in) {
  if (starts_with(&in, "\xff\xfe\0\0", 4) || starts_with(&in, "\0\0\xfe\xff", 4))
    return "UTF-32";
  if (starts_with(&in, "\xff\xfe", 2) || starts_with(&in, "\xfe\xff", 2))
    return "UTF-16";
  // Without a mark, UTF-16 shows itself by the zero half of each ASCII character.
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < left(&in); i++)
    zeros[i % 2] += in.at[i] == 0;
  if (zeros[0] > left(&in) / 4 || zeros[1] > left(&in) / 4)
    return zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE";
  return NULL;
}

static bool is_utf8(input in) {
  while (left(&in))
    if (next_utf8(&in) == NO_CHARACTER)
      return false;
  return true;
}

// Appends as UTF-8 all that comes before the first bytes that mean nothing.
static void convert(ur_buf *out, iconv_t converter, input *in) {
  char block[4096], *from = NULL;
  memcpy(&from, &in->at, sizeof from); // iconv lacks a const, but only reads.
  size_t unread = left(in);
  for (bool has_more = true; has_more;) {
    char *to = block;
    size_t room = sizeof block;
    has_more = iconv(converter, &from, &unread, &to, &room) == (size_t)-1 && errno == E2BIG;
    ur_buf_add(out, block, sizeof block - room);
  }
  in->at = in->end - unread;
}

// Line by line, since a file may have been added to by several programs.
static void convert_narrow(ur_buf *out, iconv_t windows_1252, input *in) {
  while (left(in)) {
    const unsigned char *end = memchr(in->at, '\n', left(in));
    input line = {in->at, end ? end + 1 : in->end};
    in->at = line.end;
    if (is_utf8(line)) {
      ur_buf_add(out, line.at, left(&line));
      continue;
    }
    for (convert(out, windows_1252, &line); left(&line); convert(out, windows_1252, &line)) {
      ur_utf8_add(out, REPLACEMENT); // One of its five unassigned bytes.
      line.at++;
    }
  }
}

// Points *in at well-formed UTF-8, which is in `room` unless the bytes were that already.
static ur_status make_utf8(input *in, ur_buf *room, const char *name, ur_diag *diag) {
  const char *wide = wide_encoding(*in), *encoding = wide ? wide : "WINDOWS-1252";
  if (!wide && is_utf8(*in))
    return UR_OK;
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE,
                   "cannot convert %s from %s: %s; save it as UTF-8", name, encoding,
                   strerror(errno));
  size_t length = left(in);
  ur_buf_puts(room, "");
  (wide ? convert : convert_narrow)(room, converter, in);
  (void)iconv_close(converter);
  if (left(in))
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "%s is not text: its %s is damaged or cut short near byte %zu", name, encoding,
                   length - left(in));
  if (room->failed)
    return ur_fail_memory(diag);
  *in = (input){(unsigned char *)room->text, (unsigned char *)room->text + room->length};
  return UR_OK;
}

// What stands for a typographic character, or NULL to keep it.
static const char *plain_form(uint32_t code) {
  static const struct {
    uint16_t first, last;
    char plain[4];
  } forms[] = {{0x00a0, 0x00a0, " "},
               {0x00ad, 0x00ad, ""},
               {0x2000, 0x200a, " "},
               {0x200b, 0x200b, ""},
               {0x200e, 0x200f, ""},
               {0x2010, 0x2015, "-"},
               {0x2018, 0x201b, "'"},
               {0x201c, 0x201f, "\""},
               {0x2026, 0x2026, "..."},
               {0x202a, 0x202e, ""},
               {0x202f, 0x202f, " "},
               {0x205f, 0x205f, " "},
               {0x2060, 0x2060, ""},
               {0x2066, 0x2069, ""},
               {0x2212, 0x2212, "-"},
               {0x3000, 0x3000, " "},
               {BYTE_ORDER_MARK, BYTE_ORDER_MARK, ""}};
  for (size_t i = 0; i < UR_COUNT_OF(forms) && code >= forms[i].first; i++)
    if (code <= forms[i].last)
      return forms[i].plain;
  return NULL;
}

uint32_t ur_utf8_next(const char **text) {
  const unsigned char *start = (const unsigned char *)*text;
  input in = {.at = start, .end = start + strnlen(*text, 4)};
  uint32_t code = next_utf8(&in);
  *text += code == NO_CHARACTER ? 1 : in.at - start;
  return code;
}

void ur_utf8_add(ur_buf *out, uint32_t code) {
  static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
  unsigned char bytes[4];
  size_t size = 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  for (size_t i = size - 1; i > 0; i--, code >>= 6)
    bytes[i] = (unsigned char)(0x80 | (code & 0x3f));
  bytes[0] = (unsigned char)(leads[size] | code);
  ur_buf_add(out, bytes, size);
}

typedef struct {
  uint32_t opener; // The double quote, plain or not, that is open on this line; else 0.
  bool escaped;    // The last character written was a backslash that escapes the next.
} quoting;

// After an ASCII double quote, a typographic one is content: made plain, it would end the string or
// the cell early.
static void add_character(ur_buf *out, uint32_t code, quoting *quotes) {
  if (code >= 0xff01 && code <= 0xff5e && code != 0xff02) // Full-width ASCII, but for the quote.
    code = code - 0xff01 + '!';
  if (ur_drives_terminal(code) || code == 0xfffe || code == 0xffff) // XML forbids the last two.
    code = REPLACEMENT;
  const char *plain = plain_form(code);
  if (plain && plain[0] == '"' && quotes->opener == '"')
    plain = NULL;
  if (plain)
    ur_buf_puts(out, plain);
  else
    ur_utf8_add(out, code);
  if (plain && !plain[0])
    return;
  if (code == '\n')
    quotes->opener = 0;
  else if (!quotes->escaped && (code == '"' || (plain && plain[0] == '"')))
    quotes->opener = quotes->opener ? 0 : code;
  quotes->escaped = code == '\\' && !quotes->escaped;
}

static bool is_control(uint32_t code) { return code < ' ' && (code < '\t' || code > '\r'); }

static ur_status fail_binary(input in, const char *name, ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE, "%s is not text: it holds binary data", name);
  if (starts_with(&in, "PK\3\4", 4) || starts_with(&in, "\xd0\xcf\x11\xe0", 4))
    ur_diag_hint(diag, "if it is a spreadsheet or a document, save it as CSV or plain text");
  else if (starts_with(&in, "\x1f\x8b", 2))
    ur_diag_hint(diag, "it is compressed; unpack it with gunzip");
  return UR_ERR_INPUT;
}

// After an escape character, passes over the rest of a terminal's colour code, if that is what it
// is. grep follows each of its colours with the code K.
static bool skip_colour_code(input *in) {
  input rest = *in;
  if (!starts_with(&rest, "[", 1))
    return false;
  do
    rest.at++;
  while (left(&rest) && (*rest.at == ';' || (*rest.at >= '0' && *rest.at <= '9')));
  if (!starts_with(&rest, "m", 1) && !starts_with(&rest, "K", 1))
    return false;
  in->at = rest.at + 1;
  return true;
}

// A word processor's line breaks end a line, but not a // comment, as they would not in C or Java.
static uint32_t plain_break(uint32_t code, bool is_in_comment) {
  if (code == '\v' || code == 0x2028 || code == 0x2029)
    return is_in_comment ? ' ' : '\n';
  return code == '\r' ? '\n' : code == '\f' ? ' ' : code;
}

// Appends well-formed UTF-8 in its plain form. False if it is binary data.
static bool add_plain(ur_buf *out, bool *had_grouping_space, input in) {
  uint32_t previous = 0;
  quoting quotes = {0};
  bool is_in_comment = false;
  while (left(&in)) {
    uint32_t code = next_utf8(&in);
    if (code == 0x1a && !left(&in)) // DOS's end-of-file mark.
      break;
    if (code == 0x1b && skip_colour_code(&in))
      continue;
    if (is_control(code) && code != 0x1b)
      return false;
    if (code == '\r' && starts_with(&in, "\r\n", 2)) // As Python's csv module writes on Windows.
      continue;
    *had_grouping_space |=
        previous >= '0' && previous <= '9' && (code == 0xa0 || code == 0x202f || code == 0x2009);
    is_in_comment =
        (is_in_comment || (code == '/' && previous == '/')) && code != '\n' && code != '\r';
    if (code != '\n' || previous != '\r')
      add_character(out, plain_break(code, is_in_comment), &quotes);
    previous = code;
  }
  return true;
}

static ur_status transcode(ur_buf *out, bool *had_grouping_space, input bytes, const char *name,
                           ur_diag *diag) {
  ur_buf converted = {0};
  input text = bytes;
  ur_status status = make_utf8(&text, &converted, name, diag);
  if (status == UR_OK && !add_plain(out, had_grouping_space, text))
    status = fail_binary(bytes, name, diag);
  ur_buf_free(&converted);
  return status == UR_OK && out->failed ? ur_fail_memory(diag) : status;
}

// Whether the bytes can be kept as they are. It has no early exit, so that it vectorises.
static bool is_plain(const unsigned char *bytes, size_t length) {
  unsigned char odd = 0;
  for (size_t i = 0; i < length; i++)
    odd |= (unsigned char)((unsigned char)(bytes[i] - ' ') >= 0x5f &&
                           (unsigned char)(bytes[i] - '\t') >= 2);
  return !odd;
}

static ur_status keep_source(const ur_source **out, ur_arena *arena, ur_source source,
                             ur_diag *diag) {
  source.name = ur_arena_string(arena, source.name, strlen(source.name));
  source.text = ur_arena_string(arena, source.text, source.length);
  *out = source.name && source.text ? ur_arena_copy(arena, &source, sizeof source) : NULL;
  return *out ? UR_OK : ur_fail_memory(diag);
}

ur_status ur_text_decode(const ur_source **out, ur_arena *arena, const char *name,
                         const void *bytes, size_t length, ur_diag *diag) {
  *out = NULL;
  if (length > UR_TEXT_LIMIT)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "%s is too large: the limit is %d MiB", name,
                   UR_TEXT_LIMIT >> 20);
  if (is_plain(bytes, length))
    return keep_source(out, arena, (ur_source){.name = name, .text = bytes, .length = length},
                       diag);
  ur_buf text = {0};
  input in = {bytes, (const unsigned char *)bytes + length};
  bool had_grouping_space = false;
  ur_status status = transcode(&text, &had_grouping_space, in, name, diag);
  if (status == UR_OK)
    status = keep_source(out, arena, (ur_source){name, text.text, text.length, had_grouping_space},
                         diag);
  ur_buf_free(&text);
  return status;
}

static ur_status fail_reading(const char *path, int error, ur_diag *diag) {
  return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "cannot read %s: %s", path,
                 error == EISDIR ? "it is a directory" : strerror(error));
}

// Stops just past the limit, so that an endless pipe or device is refused too.
ur_status ur_file_read(ur_buf *out, const char *path, ur_diag *diag) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return fail_reading(path, errno, diag);
  char block[16384];
  size_t got = sizeof block;
  while (got == sizeof block && out->length <= UR_TEXT_LIMIT && !out->failed) {
    got = fread(block, 1, sizeof block, file);
    ur_buf_add(out, block, got);
  }
  ur_status status = ferror(file) ? fail_reading(path, errno, diag) : UR_OK;
  (void)fclose(file);
  return status;
}

ur_status ur_host_read(ur_buf *out, const ur_host *host, const char *path, ur_diag *diag) {
  UR_TRY(host && host->read_file ? host->read_file(host->context, path, out, diag)
                                 : ur_file_read(out, path, diag));
  return out->failed ? ur_fail_memory(diag) : UR_OK;
}

ur_status ur_text_read(const ur_source **out, ur_arena *arena, const ur_host *host,
                       const char *path, ur_diag *diag) {
  *out = NULL;
  ur_buf bytes = {0};
  ur_status status = ur_host_read(&bytes, host, path, diag);
  if (status == UR_OK)
    status = ur_text_decode(out, arena, path, bytes.text, bytes.length, diag);
  ur_buf_free(&bytes);
  return status;
}
