// The system's DejaVu Sans, drawn by FreeType.
#ifndef UR_CHART_FONT_H
#define UR_CHART_FONT_H

#include "base/diag.h"

typedef struct ur_font ur_font;

// In pixels.
typedef struct {
  const uint8_t *cover; // From 0 to 255. Lasts until the font is next used.
  long columns, rows, pitch;
  long left, top; // Of the first pixel: right of the pen, and above the baseline.
  double advance;
} ur_glyph;

// On failure *out is NULL.
ur_status ur_font_open(ur_font **out, ur_diag *diag);
void ur_font_close(ur_font *font);

// Must come before the first glyph.
ur_status ur_font_choose(ur_font *font, double size, bool is_bold, ur_diag *diag);

// A character that the font lacks is drawn as a box.
ur_status ur_font_glyph(ur_glyph *out, ur_font *font, uint32_t code, ur_diag *diag);

#endif
