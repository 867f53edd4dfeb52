#include "chart/letters.h"

#include <string.h>

#include "base/text.h"

enum { REPLACEMENT = 0xfffd, ELLIPSIS = 0x2026 };

uint32_t ur_letters_next(const char **text) {
  uint32_t code = ur_utf8_next(text);
  if (code < ' ' || (code >= 0x7f && code < 0xa0))
    return ' ';
  return code == 0xfffe || code == 0xffff || code > 0x10ffff ? REPLACEMENT : code;
}

static double width_in_ems(uint32_t code) {
  static const struct {
    const char *letters;
    double width;
  } classes[] = {{" ijlIJ.,:;'|/\\", 0.34},
                 {"frt()[]-!", 0.42},
                 {"csz_*\"?", 0.56},
                 {"mMW%@", 1},
                 {"w#+<=>^~&", 0.84}};
  if (code > '~')
    return 1.05;
  for (size_t i = 0; i < UR_COUNT_OF(classes); i++)
    if (strchr(classes[i].letters, (int)code))
      return classes[i].width;
  return code >= 'A' && code <= 'Z' ? 0.79 : 0.64;
}

static double width_of(uint32_t code, ur_lettering lettering) {
  return (width_in_ems(code) + (lettering.is_bold ? 0.105 : 0)) * lettering.size;
}

double ur_letters_width(const char *text, ur_lettering lettering) {
  double width = 0;
  while (text && *text)
    width += width_of(ur_letters_next(&text), lettering);
  return width;
}

ur_lettering ur_letters_shrink(const char *text, ur_lettering lettering, double least_size) {
  while (lettering.size > least_size && ur_letters_width(text, lettering) > lettering.room)
    lettering.size--;
  return lettering;
}

void ur_letters_fit(ur_buf *out, const char *text, ur_lettering lettering) {
  bool is_cut = lettering.room > 0 && ur_letters_width(text, lettering) > lettering.room;
  double used = width_of(ELLIPSIS, lettering);
  while (*text) {
    uint32_t code = ur_letters_next(&text);
    used += width_of(code, lettering);
    if (is_cut && used > lettering.room) {
      ur_utf8_add(out, ELLIPSIS);
      return;
    }
    ur_utf8_add(out, code);
  }
}
