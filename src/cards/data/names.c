#include "cards/data/names.h"

#include "base/span.h"
#include "base/text.h"
#include "cards/index.h"

enum { FIRST_ACCENTED = 0xc0 };

// The plain letter of each code in Latin-1 and Latin Extended-A; '.' where there is none.
static const char plain_letters[] = "aaaaaa.ceeeeiiiidnooooo.ouuuuy.."
                                    "aaaaaa.ceeeeiiiidnooooo.ouuuuy.y"
                                    "aaaaaaccccccccddddeeeeeeeeeegggg"
                                    "gggghhhhiiiiiiiiii..jjkkklllllll"
                                    "lllnnnnnnnnnoooooo..rrrrrrssssss"
                                    "ssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

// NULL for a code that has no other spelling.
static const char *respelling(uint32_t code) {
  switch (code) {
  case 0xc6:
  case 0xe6: return "ae";
  case 0x152:
  case 0x153: return "oe";
  case 0xdf: return "ss";
  case 0xa0: return " ";
  case 0xb4:
  case 0x2bc:
  case 0x2018:
  case 0x2019: return "'";
  case 0x201c:
  case 0x201d: return "\"";
  case 0xa789: return ":";
  case 0xae:
  case 0x2122: return "";
  default: return code >= 0x300 && code < 0x370 ? "" : NULL; // Combining accents.
  }
}

static void fold_wide(ur_buf *out, const char **text) {
  const char *start = *text;
  uint32_t code = ur_utf8_next(text), place = code - FIRST_ACCENTED;
  if (place < sizeof plain_letters - 1 && plain_letters[place] != '.')
    ur_buf_add(out, &plain_letters[place], 1);
  else if (respelling(code))
    ur_buf_puts(out, respelling(code));
  else
    ur_buf_add(out, start, (size_t)(*text - start));
}

void ur_card_name_fold(ur_buf *out, const char *name) {
  do {
    size_t length = 0, start = out->length;
    while (name[length] && !(name[length] & 0x80))
      length++;
    ur_buf_add(out, name, length);
    for (size_t i = start; i < out->length; i++)
      out->text[i] = ur_lower(out->text[i]);
    name += length;
    if (*name)
      fold_wide(out, &name);
  } while (*name);
}

void ur_card_name_key(ur_buf *out, const char *name) {
  out->length = 0;
  ur_card_name_fold(out, name);
  if (out->failed)
    return;
  size_t kept = 0;
  char gap = 0;
  for (size_t i = 0; i < out->length; i++) {
    char c = out->text[i];
    if (c == '/' || ur_is_space(c)) {
      gap = c == '/' || gap == '/' ? '/' : ' ';
      continue;
    }
    if (gap && kept)
      out->text[kept++] = gap;
    out->text[kept++] = c;
    gap = 0;
  }
  out->text[out->length = kept] = 0;
}
