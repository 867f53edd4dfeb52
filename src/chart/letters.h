// Measures text without a font, so that SVG needs none and both formats share one layout.
#ifndef UR_CHART_LETTERS_H
#define UR_CHART_LETTERS_H

#include "chart/canvas.h"

// Steps over one character of a text that has not ended. A control character reads as a space, and
// what is not UTF-8, or not allowed in XML, as U+FFFD.
uint32_t ur_letters_next(const char **text);

// No less than DejaVu Sans needs, which is wider than the usual fallbacks. Ignores `room`.
double ur_letters_width(const char *text, ur_lettering lettering);

// The lettering, made smaller if the text needs that to fit its room, but not below `least_size`.
ur_lettering ur_letters_shrink(const char *text, ur_lettering lettering, double least_size);

// Appends the characters as ur_letters_next reads them, cut to the lettering's room.
void ur_letters_fit(ur_buf *out, const char *text, ur_lettering lettering);

#endif
