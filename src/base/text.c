#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/list.h"

enum { BYTE_ORDER_MARK = 0xfeff, NO_CHARACTER = 0x110000 };

typedef enum { UTF8, UTF16_LITTLE, UTF16_BIG, UTF32_LITTLE, UTF32_BIG, WINDOWS_1252 } encoding;

typedef struct {
  const unsigned char *at, *end;
} input;

static size_t left(const input *in) { return (size_t)(in->end - in->at); }

static bool starts_with(const input *in, const char *bytes, size_t length) {
  return left(in) >= length && memcmp(in->at, bytes, length) == 0;
}

static bool is_surrogate(uint32_t code) { return code >= 0xd800 && code <= 0xdfff; }

// Bytes 0x80 to 0x9f; the rest of Windows-1252 is Latin-1.
static uint32_t next_windows_1252(input *in) {
  static const uint16_t codes[32] = {
      0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
      0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
      0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};
  unsigned byte = *in->at++;
  return byte >= 0x80 && byte < 0xa0 ? codes[byte - 0x80] : byte;
}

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

static uint32_t next_unit(input *in, size_t size, bool big_endian) {
  if (left(in) < size)
    return NO_CHARACTER;
  uint32_t unit = 0;
  for (size_t i = 0; i < size; i++)
    unit = unit << 8 | in->at[big_endian ? i : size - 1 - i];
  in->at += size;
  return unit;
}

static uint32_t next_utf16(input *in, bool big_endian) {
  uint32_t high = next_unit(in, 2, big_endian);
  if (high < 0xd800 || high >= 0xdc00)
    return high;
  uint32_t low = next_unit(in, 2, big_endian);
  if (low < 0xdc00 || low > 0xdfff)
    return NO_CHARACTER;
  return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

static uint32_t next_character(input *in, encoding from) {
  switch (from) {
  case UTF8: { // A stray byte was most likely pasted in from Windows-1252.
    uint32_t code = next_utf8(in);
    return code == NO_CHARACTER ? next_windows_1252(in) : code;
  }
  case UTF16_LITTLE:
  case UTF16_BIG: return next_utf16(in, from == UTF16_BIG);
  case UTF32_LITTLE:
  case UTF32_BIG: return next_unit(in, 4, from == UTF32_BIG);
  default: return next_windows_1252(in);
  }
}

// Windows-1252 text can hold a well-formed UTF-8 sequence by chance, so the majority decides.
static bool is_mostly_utf8(input in) {
  ptrdiff_t lead = 0;
  while (left(&in)) {
    uint32_t code = next_utf8(&in);
    if (code == NO_CHARACTER) {
      in.at++;
      lead--;
    } else {
      lead += code >= 0x80;
    }
  }
  return lead > 0;
}

static encoding detect(input in) {
  static const struct {
    const char *bytes;
    size_t length;
    encoding means;
  } marks[] = {{"\xef\xbb\xbf", 3, UTF8},
               {"\xff\xfe\0\0", 4, UTF32_LITTLE},
               {"\0\0\xfe\xff", 4, UTF32_BIG},
               {"\xff\xfe", 2, UTF16_LITTLE},
               {"\xfe\xff", 2, UTF16_BIG}};
  for (size_t i = 0; i < UR_COUNT_OF(marks); i++)
    if (starts_with(&in, marks[i].bytes, marks[i].length))
      return marks[i].means;

  // Without a mark, UTF-16 shows itself by the zero half of each ASCII character.
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < left(&in); i++)
    zeros[i % 2] += in.at[i] == 0;
  if (zeros[0] > left(&in) / 4 || zeros[1] > left(&in) / 4)
    return zeros[0] > zeros[1] ? UTF16_BIG : UTF16_LITTLE;
  return is_mostly_utf8(in) ? UTF8 : WINDOWS_1252;
}

// What stands for a typographic character, or NULL to keep it.
static const char *plain_form(uint32_t code) {
  static const struct {
    uint16_t first, last;
    char plain[4];
  } forms[] = {
      {0x00a0, 0x00a0, " "}, {0x00ad, 0x00ad, ""},   {0x2000, 0x200a, " "},
      {0x200b, 0x200b, ""},  {0x200e, 0x200f, ""},   {0x2010, 0x2015, "-"},
      {0x2018, 0x201b, "'"}, {0x201c, 0x201f, "\""}, {0x2026, 0x2026, "..."},
      {0x2028, 0x2029, " "}, {0x202a, 0x202e, ""},   {0x202f, 0x202f, " "},
      {0x205f, 0x205f, " "}, {0x2060, 0x2060, ""},   {0x2066, 0x2069, ""},
      {0x2212, 0x2212, "-"}, {0x3000, 0x3000, " "},  {BYTE_ORDER_MARK, BYTE_ORDER_MARK, ""}};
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
// is.
static bool skip_colour_code(input *in, encoding from) {
  input rest = *in;
  if (!left(&rest) || next_character(&rest, from) != '[')
    return false;
  uint32_t code = ';';
  while (left(&rest) && (code == ';' || (code >= '0' && code <= '9')))
    code = next_character(&rest, from);
  if (code == 'm')
    *in = rest;
  return code == 'm';
}

static ur_status transcode(ur_buf *out, input whole, const char *name, ur_diag *diag) {
  encoding from = detect(whole);
  uint32_t previous = 0;
  quoting quotes = {0};
  for (input in = whole; left(&in);) {
    uint32_t code = next_character(&in, from);
    if (code == 0x1a && !left(&in)) // DOS's end-of-file mark.
      break;
    if (code == 0x1b && skip_colour_code(&in, from))
      continue;
    if (is_control(code) && code != 0x1b)
      return fail_binary(whole, name, diag);
    if (code >= NO_CHARACTER || is_surrogate(code))
      return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                     "%s is not text: its UTF-%d is damaged or cut short near byte %zu", name,
                     from >= UTF32_LITTLE ? 32 : 16, (size_t)(in.at - whole.at));
    if (code != '\n' || previous != '\r')
      add_character(out, code == '\r' ? '\n' : code, &quotes);
    previous = code;
  }
  return out->failed ? ur_fail_memory(diag) : UR_OK;
}

// Whether the bytes can be kept as they are. It has no early exit, so that it vectorises.
static bool is_plain(const unsigned char *bytes, size_t length) {
  unsigned char odd = 0;
  for (size_t i = 0; i < length; i++)
    odd |= (unsigned char)((unsigned char)(bytes[i] - ' ') >= 0x60 &&
                           (unsigned char)(bytes[i] - '\t') >= 2);
  return !odd;
}

static ur_status make_source(const ur_source **out, ur_arena *arena, const char *name,
                             const char *text, size_t length, ur_diag *diag) {
  ur_source source = {ur_arena_string(arena, name, strlen(name)),
                      ur_arena_string(arena, text, length), length};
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
    return make_source(out, arena, name, bytes, length, diag);
  ur_buf text = {0};
  input in = {bytes, (const unsigned char *)bytes + length};
  ur_status status = transcode(&text, in, name, diag);
  if (status == UR_OK)
    status = make_source(out, arena, name, text.text, text.length, diag);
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
