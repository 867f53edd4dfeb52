// Lays out the odds in columns, dropping the least useful until they fit the terminal.
#include "odds.h"

enum { GAP = 2, LEAST_BAR = 8, MOST_BAR = CLI_MOST_STRIP, MOST_GROUPS = 8 };
enum { BAR, CHANCE, CHANGE, INTERVAL, ONE_IN, AT_LEAST, AT_MOST, FRACTION, KINDS };

static const struct {
  const char *key, *heading;
} kinds[KINDS] = {
    {"share", ""},          {"chance", "chance"},
    {"change", "change"},   {"interval", "95% interval"},
    {"one_in", "1 in"},     {"at_least", "at least"},
    {"at_most", "at most"}, {"fraction", "fraction"},
};

static const int dropped_first[] = {FRACTION, AT_MOST, AT_LEAST, ONE_IN, BAR, CHANGE};

// A group is one distribution's columns. A width of 0 hides a column.
typedef struct {
  const ur_node *rows, *summaries;
  size_t groups;
  int value_width, widths[MOST_GROUPS][KINDS];
  double greatest; // The share that fills a bar.
  bool has_blocks;
  int owed; // Spaces that are printed only if text follows them.
} layout;

static int greater(int a, int b) { return a > b ? a : b; }

static const ur_node *cell_of(const ur_node *row, size_t group) {
  return ur_node_at(ur_node_get(row, "cells"), group);
}

static void measure(layout *page, size_t group) {
  int *widths = page->widths[group];
  size_t count = ur_node_count(page->rows), fractions = 0;
  for (size_t i = 0; i < count; i++) {
    const ur_node *row = ur_node_at(page->rows, i), *cell = cell_of(row, group);
    page->value_width = greater(page->value_width, (int)strlen(cli_text(row, "value")));
    double share = cli_number(cell, "share");
    page->greatest = share > page->greatest ? share : page->greatest;
    fractions += ur_node_get(cell, "fraction") != NULL;
    for (int kind = CHANCE; kind < KINDS; kind++)
      widths[kind] = greater(widths[kind], (int)strlen(cli_text(cell, kinds[kind].key)));
  }
  if (2 * fractions < count)
    widths[FRACTION] = 0;
  for (int kind = CHANCE; kind < KINDS; kind++)
    widths[kind] = widths[kind] ? greater(widths[kind], (int)strlen(kinds[kind].heading)) : 0;
  if (page->groups > 1) {
    int title = (int)strlen(cli_text(ur_node_at(page->summaries, group), "title"));
    widths[CHANCE] = greater(widths[CHANCE], title);
  }
  widths[BAR] = LEAST_BAR;
}

static int total_width(const layout *page) {
  int total = page->value_width;
  for (size_t group = 0; group < page->groups; group++)
    for (int kind = 0; kind < KINDS; kind++)
      total += page->widths[group][kind] ? GAP + page->widths[group][kind] : 0;
  return total;
}

static void fit(layout *page, int room) {
  size_t droppable = sizeof dropped_first / sizeof dropped_first[0];
  for (size_t i = 0; i < droppable && total_width(page) > room; i++)
    for (size_t group = 0; group < page->groups; group++)
      page->widths[group][dropped_first[i]] = 0;
  int bars = 0;
  for (size_t group = 0; group < page->groups; group++)
    bars += page->widths[group][BAR] > 0;
  if (!bars)
    return;
  int most = greater(LEAST_BAR, MOST_BAR / bars);
  int width = LEAST_BAR + (room - total_width(page)) / bars;
  for (size_t group = 0; group < page->groups; group++)
    if (page->widths[group][BAR])
      page->widths[group][BAR] = width < most ? width : most;
}

static void put(layout *page, const char *text) {
  if (!*text)
    return;
  printf("%*s%s", page->owed, "", text);
  page->owed = 0;
}

static void put_right(layout *page, const char *text, int width) {
  int length = (int)strlen(text);
  page->owed += width - length;
  put(page, text);
}

static void put_bar(layout *page, double share, int width) {
  cli_strip bar =
      cli_strip_of(page->greatest > 0 ? share / page->greatest : 0, width, page->has_blocks);
  put(page, bar.text);
  page->owed += width - bar.width;
}

// Side by side, each group's title stands over its chances.
static const char *heading(const layout *page, size_t group, int kind) {
  bool is_title = kind == CHANCE && page->groups > 1;
  return is_title ? cli_text(ur_node_at(page->summaries, group), "title") : kinds[kind].heading;
}

// NULL for the headings.
static void print_row(layout *page, const ur_node *row) {
  page->owed = 0;
  put_right(page, row ? cli_text(row, "value") : "value", page->value_width);
  for (size_t group = 0; group < page->groups; group++)
    for (int kind = 0; kind < KINDS; kind++) {
      int width = page->widths[group][kind];
      if (!width)
        continue;
      page->owed += GAP;
      if (!row)
        put_right(page, heading(page, group, kind), width);
      else if (kind == BAR)
        put_bar(page, cli_number(cell_of(row, group), "share"), width);
      else
        put_right(page, cli_text(cell_of(row, group), kinds[kind].key), width);
    }
  putchar('\n');
}

// Two whole sets of columns would be too many to compare.
static void narrow(int *widths, size_t group, bool is_aside) {
  if (is_aside && group == 0)
    return;
  widths[AT_MOST] = widths[FRACTION] = widths[ONE_IN] = 0;
  if (is_aside)
    widths[BAR] = widths[AT_LEAST] = 0;
}

void cli_print_odds_table(const ur_node *table, bool is_aside) {
  cli_terminal terminal = cli_terminal_of_output();
  layout page = {.rows = ur_node_get(table, "rows"),
                 .summaries = ur_node_get(table, "summaries"),
                 .value_width = (int)strlen("value"),
                 .has_blocks = terminal.has_blocks};
  size_t groups = ur_node_count(page.summaries);
  page.groups = groups < MOST_GROUPS ? groups : MOST_GROUPS;
  for (size_t group = 0; group < page.groups; group++) {
    measure(&page, group);
    if (page.groups > 1)
      narrow(page.widths[group], group, is_aside);
  }
  fit(&page, terminal.columns);
  print_row(&page, NULL);
  for (size_t i = 0; i < ur_node_count(page.rows) && !ferror(stdout); i++)
    print_row(&page, ur_node_at(page.rows, i));
}
