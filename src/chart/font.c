#include "chart/font.h"

#include <ft2build.h>
#include <math.h>
#include <stdlib.h>
#include FT_FREETYPE_H

#include "base/loader.h"

#define FREETYPE_FUNCTIONS(X)                                                                      \
  X(FT_Init_FreeType) X(FT_Done_FreeType) X(FT_New_Face) X(FT_Set_Char_Size) X(FT_Load_Char)

struct ur_font {
  FREETYPE_FUNCTIONS(UR_AS_FUNCTION_POINTER)
  FT_Library freetype; // Owns the faces.
  FT_Face regular, bold, chosen;
};

static ur_status start(ur_font *calls, ur_diag *diag) {
  void *library = ur_open_library(UR_FREETYPE_SONAME);
  if (library FREETYPE_FUNCTIONS(UR_AS_LOOK_UP))
    return calls->FT_Init_FreeType(&calls->freetype) ? ur_fail_memory(diag) : UR_OK;
  return ur_fail_load(diag, UR_FREETYPE_SONAME, "a PNG needs FreeType",
                      "install libfreetype-dev, or write an .svg");
}

static ur_status open_face(FT_Face *out, const ur_font *font, const char *path, ur_diag *diag) {
  if (font->FT_New_Face(font->freetype, path, 0, out) == 0)
    return UR_OK;
  ur_diag_set(diag, UR_NOWHERE, "a PNG needs the font %s, which cannot be read", path);
  ur_diag_hint(diag, "install fonts-dejavu-core, or write an .svg");
  return UR_ERR_SYSTEM;
}

static ur_status load(ur_font *font, ur_diag *diag) {
  UR_TRY(start(font, diag));
  UR_TRY(open_face(&font->regular, font, UR_FONT_FOLDER "/DejaVuSans.ttf", diag));
  return open_face(&font->bold, font, UR_FONT_FOLDER "/DejaVuSans-Bold.ttf", diag);
}

ur_status ur_font_open(ur_font **out, ur_diag *diag) {
  *out = calloc(1, sizeof **out);
  if (!*out)
    return ur_fail_memory(diag);
  ur_status status = load(*out, diag);
  if (status != UR_OK) {
    ur_font_close(*out);
    *out = NULL;
  }
  return status;
}

void ur_font_close(ur_font *font) {
  if (font && font->freetype)
    font->FT_Done_FreeType(font->freetype);
  free(font);
}

// FreeType counts sizes in 64ths of a point, and a point is a pixel at 72 to the inch.
ur_status ur_font_choose(ur_font *font, double size, bool is_bold, ur_diag *diag) {
  font->chosen = is_bold ? font->bold : font->regular;
  if (font->FT_Set_Char_Size(font->chosen, 0, lround(size * 64), 72, 72))
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "FreeType cannot draw at size %g", size);
  return UR_OK;
}

// Hinting would change the widths that the layout counts on.
ur_status ur_font_glyph(ur_glyph *out, ur_font *font, uint32_t code, ur_diag *diag) {
  if (font->FT_Load_Char(font->chosen, code, FT_LOAD_RENDER | FT_LOAD_NO_HINTING))
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "FreeType cannot draw U+%04X", code);
  FT_GlyphSlot slot = font->chosen->glyph;
  *out = (ur_glyph){.cover = slot->bitmap.buffer,
                    .columns = slot->bitmap.width,
                    .rows = slot->bitmap.rows,
                    .pitch = slot->bitmap.pitch,
                    .left = slot->bitmap_left,
                    .top = slot->bitmap_top,
                    .advance = (double)slot->advance.x / 64};
  return UR_OK;
}
