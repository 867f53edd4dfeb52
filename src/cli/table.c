#include "table.h"

enum { GAP = 2 };

typedef struct {
  const cli_column *columns;
  size_t count;
  int widths[CLI_MOST_COLUMNS]; // 0 hides a column.
  double greatest;
  bool has_blocks;
} table;

static int characters(const char *text) {
  int count = 0;
  for (; *text; text++)
    count += (*text & 0xc0) != 0x80;
  return count;
}

static const char *cell(const ur_node *row, const cli_column *column) {
  if (column->list)
    row = ur_node_at(ur_node_get(row, column->list), column->index);
  return cli_text(column->within ? ur_node_get(row, column->within) : row, column->key);
}

static int measure(table *page, const ur_node *rows, const cli_column *column) {
  int width = 0, heading = characters(column->heading);
  for (size_t i = 0; i < ur_node_count(rows); i++) {
    const char *text = cell(ur_node_at(rows, i), column);
    width = characters(text) > width ? characters(text) : width;
    if (column->kind == CLI_BAR && strtod(text, NULL) > page->greatest)
      page->greatest = strtod(text, NULL);
  }
  if (column->kind == CLI_BAR)
    return page->greatest > 0 ? CLI_MOST_STRIP : 0;
  return width && heading > width ? heading : width;
}

static void fit(table *page, int room) {
  int total = -GAP;
  for (size_t i = 0; i < page->count; i++)
    total += page->widths[i] ? GAP + page->widths[i] : 0;
  for (size_t i = page->count; i-- > 0 && total > room;)
    if (page->columns[i].is_spare && page->widths[i]) {
      total -= GAP + page->widths[i];
      page->widths[i] = 0;
    }
}

// NULL for the headings.
static void print_row(const table *page, const ur_node *row) {
  int owed = 0; // Spaces that are printed only if text follows them.
  for (size_t i = 0; i < page->count; i++) {
    const cli_column *column = &page->columns[i];
    if (!page->widths[i])
      continue;
    const char *text = row ? cell(row, column) : column->heading;
    cli_strip bar;
    if (row && column->kind == CLI_BAR) {
      bar = cli_strip_of(strtod(text, NULL) / page->greatest, page->widths[i], page->has_blocks);
      text = bar.text;
    }
    int spare = page->widths[i] - characters(text), before = column->kind == CLI_RIGHT ? spare : 0;
    owed += before;
    if (*text) {
      printf("%*s%s", owed, "", text);
      owed = 0;
    }
    owed += spare - before + GAP;
  }
  putchar('\n');
}

void cli_print_table(const ur_node *rows, const cli_column *columns) {
  cli_terminal terminal = cli_terminal_of_output();
  table page = {.columns = columns, .has_blocks = terminal.has_blocks};
  for (; page.count < CLI_MOST_COLUMNS && columns[page.count].key; page.count++)
    page.widths[page.count] = measure(&page, rows, &columns[page.count]);
  fit(&page, terminal.columns);
  print_row(&page, NULL);
  for (size_t i = 0; i < ur_node_count(rows) && !ferror(stdout); i++)
    print_row(&page, ur_node_at(rows, i));
}
