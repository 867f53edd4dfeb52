#include "map/scale_marks.h"

#include <math.h>
#include <strings.h>

// The hues of ur_category_colour, and the shades that extend them.
enum { BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, GREY };
enum { DARK = UR_CATEGORY_COLOURS, PALE = 2 * UR_CATEGORY_COLOURS };

static ur_colour shade_colour(size_t index) {
  static const struct {
    ur_colour towards;
    double share;
  } shades[] = {{0, 0}, {0, 0.5}, {UR_PAPER, 0.75}, {0, 0.75}};
  size_t shade = index / UR_CATEGORY_COLOURS;
  return ur_colour_mix(ur_category_colour(index), shades[shade].towards, shades[shade].share);
}

ur_colour ur_map_layer_colour(size_t index) {
  static const ur_colour colours[UR_MOST_MAP_LAYERS] = {0xff8c1a, 0x000000, 0xffee33, 0xe0408a};
  return colours[index];
}

char ur_map_layer_symbol(size_t index) { return "@&$!"[index]; }

ur_map_class ur_map_nan_class(void) {
  return (ur_map_class){.colour = 0x707070, .symbol = '?', .label = "nan"};
}

void ur_map_mark_flag(ur_map_scale *scale) {
  scale->classes[0].colour = 0xeef1f4;
  scale->classes[0].symbol = '.';
  scale->classes[1].colour = 0x0b5c9c;
  scale->classes[1].symbol = '#';
}

static bool mentions(const char *label, const char *word) {
  for (const char *at = label; *at; at++)
    if ((at == label || at[-1] == '_') && strncasecmp(at, word, strlen(word)) == 0)
      return true;
  return false;
}

// A map whose sea is orange is hard to read, so common words for terrain get the usual colours.
static bool usual_shade(size_t *out, const char *label) {
  static const struct {
    const char *word;
    size_t shade;
  } usual[] = {{"ocean", BLUE},
               {"sea", BLUE},
               {"water", BLUE},
               {"river", SKY},
               {"lake", SKY},
               {"grass", GREEN},
               {"forest", DARK + GREEN},
               {"jungle", DARK + YELLOW},
               {"swamp", DARK + PINK},
               {"desert", YELLOW},
               {"sand", YELLOW},
               {"beach", YELLOW},
               {"plain", ORANGE},
               {"hill", DARK + RED},
               {"mountain", GREY},
               {"stone", GREY},
               {"rock", GREY},
               {"lava", RED},
               {"tundra", PALE + BLUE},
               {"arctic", PALE + GREY},
               {"snow", PALE + GREY},
               {"ice", PALE + SKY},
               {"wall", DARK + GREY},
               {"floor", PALE + GREY}};
  *out = PALE + GREY; // Nothing there.
  if (strcmp(label, "0") == 0 || mentions(label, "none") || mentions(label, "empty"))
    return true;
  for (size_t i = 0; i < UR_COUNT_OF(usual); i++)
    if (mentions(label, usual[i].word)) {
      *out = usual[i].shade;
      return true;
    }
  return false;
}

static void colour_categories(ur_map_scale *scale) {
  bool is_taken[UR_MOST_MAP_CLASSES] = {0}, is_coloured[UR_MOST_MAP_CLASSES] = {0};
  for (size_t i = 0, shade; i < scale->class_count; i++)
    if (usual_shade(&shade, scale->classes[i].label) && !is_taken[shade]) {
      is_taken[shade] = is_coloured[i] = true;
      scale->classes[i].colour = shade_colour(shade);
    }
  for (size_t i = 0, shade = 0; i < scale->class_count; i++) {
    if (is_coloured[i])
      continue;
    while (is_taken[shade])
      shade++;
    scale->classes[i].colour = shade_colour(shade++);
  }
}

static const char spare_symbols[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

static bool try_symbol(ur_map_scale *scale, size_t index, char symbol) {
  for (size_t i = 0; i < scale->class_count; i++)
    if (scale->classes[i].symbol == symbol)
      return false;
  scale->classes[index].symbol = symbol;
  return true;
}

// The first free letter of `text`, in either case.
static bool try_letters(ur_map_scale *scale, size_t index, const char *text) {
  for (; *text; text++)
    if (strchr(spare_symbols, *text) &&
        (try_symbol(scale, index, *text) || try_symbol(scale, index, (char)(*text ^ ('a' ^ 'A')))))
      return true;
  return false;
}

void ur_map_mark_categories(ur_map_scale *scale) {
  colour_categories(scale);
  for (size_t i = 0; i < scale->class_count; i++) {
    const char *label = scale->classes[i].label;
    if (*label >= '0' && *label <= '9' && !label[1])
      scale->classes[i].symbol = *label;
    else if (!try_letters(scale, i, label))
      (void)try_letters(scale, i, spare_symbols);
  }
}

// `depth` is from 0 at zero to 1. The stops are from Brewer's red-to-blue scheme.
static ur_colour diverging_colour(bool is_negative, double depth) {
  static const ur_colour blues[] = {0xf7f7f7, 0x92c5de, 0x4393c3, 0x134b87};
  static const ur_colour reds[] = {0xf7f7f7, 0xf4a582, 0xd6604d, 0x8c0c25};
  const ur_colour *stops = is_negative ? blues : reds;
  size_t below = (size_t)fmin(depth * 3, 2);
  return ur_colour_mix(stops[below], stops[below + 1], depth * 3 - (double)below);
}

void ur_map_mark_ramp(ur_map_scale *scale, size_t negatives) {
  static const char ever_darker[UR_MOST_MAP_BINS + 1] = ".,:;-~=+*ox%XMW#";
  size_t last = scale->class_count > 1 ? scale->class_count - 1 : 1;
  double longer_side = fmax((double)negatives, (double)(scale->class_count - negatives));
  for (size_t i = 0; i < scale->class_count; i++) {
    double from_zero = fabs((double)i + 0.5 - (double)negatives);
    scale->classes[i].symbol = ever_darker[i * (UR_MOST_MAP_BINS - 1) / last];
    scale->classes[i].colour = scale->kind == UR_SCALE_DIVERGING
                                   ? diverging_colour(i < negatives, from_zero / longer_side)
                                   : ur_sequence_colour((double)i / (double)last);
  }
}
