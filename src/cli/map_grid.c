// Draws a map in the largest form that fits the terminal.
#include <inttypes.h>
#include <limits.h>

#include "map.h"

enum { MOST_STRIPS = 4, MOST_TERMINAL_ROWS = 1000, NO_COLOUR = -1 };
enum { FOREGROUND = 38, BACKGROUND = 48 };

typedef struct {
  cli_terminal terminal;
  const ur_node *lines;
  int64_t x, y;
  int width, height;
  long colours[UCHAR_MAX + 1]; // By symbol.
  int margin;                  // Columns for the y axis; 0 for none.
  int square_width;            // In columns.
  bool is_halved;              // A line holds two rows.
  int strip_width;             // Squares side by side.
} sheet;

static int lesser(int a, int b) { return a < b ? a : b; }

static int digits(int64_t number) { return snprintf(NULL, 0, "%" PRId64, number); }

static int widest_label(int64_t first, int count) {
  int a = digits(first), b = digits(first + (count - 1));
  return a > b ? a : b;
}

// The nearest of the levels 0, 95, 135, 175, 215 and 255 of the 256-colour cube.
static long cube_level(long channel) {
  return channel < 48 ? 0 : channel < 115 ? 1 : (channel - 35) / 40;
}

static void set_colour(const sheet *page, int plane, long colour) {
  long red = colour >> 16, green = colour >> 8 & 0xff, blue = colour & 0xff;
  if (colour == NO_COLOUR)
    printf("\033[%dm", plane + 1);
  else if (page->terminal.has_true_colour)
    printf("\033[%d;2;%ld;%ld;%ldm", plane, red, green, blue);
  else
    printf("\033[%d;5;%ldm", plane,
           16 + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue));
}

static void change_colour(const sheet *page, int plane, long *current, long colour) {
  if (*current != colour)
    set_colour(page, plane, colour);
  *current = colour;
}

static const unsigned char *symbols(const sheet *page, int row) {
  return (const unsigned char *)ur_node_text(ur_node_at(page->lines, (size_t)row));
}

static void print_coloured(const sheet *page, int row, int first, int end) {
  const unsigned char *upper = symbols(page, row), *lower = symbols(page, row + 1);
  long front = NO_COLOUR, back = NO_COLOUR;
  for (int i = first; i < end; i++) {
    if (page->is_halved) {
      change_colour(page, FOREGROUND, &front, page->colours[upper[i]]);
      change_colour(page, BACKGROUND, &back, *lower ? page->colours[lower[i]] : NO_COLOUR);
      fputs("▀", stdout);
    } else {
      change_colour(page, BACKGROUND, &back, page->colours[upper[i]]);
      printf("%*s", page->square_width, "");
    }
  }
  fputs("\033[0m", stdout);
}

// 5, 10, 20, 50, 100 and so on: the first that leaves room between labels.
static int label_step(const sheet *page) {
  int room = widest_label(page->x, page->width) + 2, step = 5;
  while (step * page->square_width < room)
    step = step == 20 ? 50 : 2 * step;
  return step;
}

// Each label starts above its square. One that would meet another, or the edge, is left out.
static void print_x_axis(const sheet *page, int first, int end) {
  int step = label_step(page), used = page->margin ? printf("%*s", page->margin - 1, "y\\x") : 0;
  for (int i = first; i < end; i++) {
    int64_t x = page->x + i;
    int column = page->margin + (i - first) * page->square_width;
    bool is_clear = i == first || column > used;
    if ((i == first || x % step == 0) && is_clear && column + digits(x) <= page->terminal.columns)
      used += printf("%*s%" PRId64, column - used, "", x);
  }
  putchar('\n');
}

static void print_strip(const sheet *page, int first, int end) {
  print_x_axis(page, first, end);
  for (int row = 0; row < page->height && !ferror(stdout); row += page->is_halved ? 2 : 1) {
    if (page->margin)
      printf("%*" PRId64 " ", page->margin - 1, page->y + row);
    if (page->terminal.has_colour)
      print_coloured(page, row, first, end);
    else
      fwrite(symbols(page, row) + first, 1, (size_t)(end - first), stdout);
    putchar('\n');
  }
  putchar('\n');
}

// False if the map would take too many strips, or too much scrolling.
static bool lay_out(sheet *page) {
  cli_terminal terminal = page->terminal;
  int labels = widest_label(page->y, page->height);
  page->margin = (labels > 3 ? labels : 3) + 1;
  int room = terminal.columns - page->margin;
  bool is_short = page->height < terminal.lines || !terminal.has_blocks;
  page->square_width = terminal.has_colour && page->width <= room / 2 && is_short ? 2 : 1;
  page->is_halved = terminal.has_blocks && page->square_width == 1;
  page->strip_width = page->width;
  if (terminal.lines != INT_MAX && page->height > MOST_TERMINAL_ROWS)
    return false;
  if (page->width <= room)
    return true;
  if (page->width <= terminal.columns) { // A whole map is worth more than its y axis.
    page->margin = 0;
    return true;
  }
  page->strip_width = room >= 10 ? room - room % 10 : room;
  return page->width <= MOST_STRIPS * page->strip_width;
}

static void print_grid(sheet *page) {
  if (!lay_out(page)) {
    printf(
        "%d by %d squares are too many for this terminal: add -o map.png, or pipe to less -S.\n\n",
        page->width, page->height);
    return;
  }
  for (int first = 0; first < page->width; first += page->strip_width)
    print_strip(page, first, lesser(first + page->strip_width, page->width));
}

static void print_key(const sheet *page, const ur_node *key) {
  if (!page->terminal.has_colour) {
    printf("%s  ", cli_text(key, "symbol"));
    return;
  }
  set_colour(page, BACKGROUND, page->colours[(unsigned char)*cli_text(key, "symbol")]);
  fputs("  \033[0m ", stdout);
}

static void print_legend(const sheet *page, const ur_node *answer, const ur_node *legend) {
  int label_width = 0, count_width = digits((int64_t)page->width * page->height);
  for (size_t i = 0; i < ur_node_count(legend); i++) {
    int length = (int)strlen(cli_text(ur_node_at(legend, i), "label"));
    label_width = length > label_width ? length : label_width;
  }
  for (size_t i = 0; i < ur_node_count(legend); i++) {
    const ur_node *key = ur_node_at(legend, i);
    if (page->lines)
      print_key(page, key);
    printf("%-*s  %*s  %6.2f%%", label_width, cli_text(key, "label"), count_width,
           cli_text(key, "count"), cli_map_percent(answer, ur_node_get(key, "count")));
    if (ur_node_get(key, "overlap"))
      printf("  (a layer; %s on marked squares)", cli_text(key, "overlap"));
    putchar('\n');
  }
}

double cli_map_percent(const ur_node *answer, const ur_node *squares) {
  const ur_node *area = ur_node_get(answer, "area");
  return 100 * strtod(ur_node_text(squares), NULL) / cli_number(area, "width") /
         cli_number(area, "height");
}

void cli_print_map(const ur_node *answer) {
  const ur_node *area = ur_node_get(answer, "area"), *drawing = ur_node_get(answer, "drawing");
  const ur_node *legend = ur_node_get(drawing, "legend");
  sheet page = {.terminal = cli_terminal_of_output(),
                .lines = ur_node_get(drawing, "lines"),
                .x = strtoll(cli_text(area, "x"), NULL, 10),
                .y = strtoll(cli_text(area, "y"), NULL, 10),
                .width = (int)cli_number(area, "width"),
                .height = (int)cli_number(area, "height")};
  for (size_t i = 0; i < ur_node_count(legend); i++) {
    const ur_node *key = ur_node_at(legend, i);
    page.colours[(unsigned char)*cli_text(key, "symbol")] =
        strtol(cli_text(key, "colour") + 1, NULL, 16);
  }
  if (page.lines)
    print_grid(&page);
  print_legend(&page, answer, legend);
}
