// Prints a list of objects as a table, with a row for each.
#ifndef UR_CLI_TABLE_H
#define UR_CLI_TABLE_H

#include "cli.h"

enum { CLI_MOST_COLUMNS = 16 };

typedef enum { CLI_RIGHT, CLI_LEFT, CLI_BAR } cli_cell_kind;

typedef struct {
  const char *heading, *key;
  cli_cell_kind kind; // A bar is drawn from a number, and the greatest fills it.
  bool is_spare;      // It goes if the terminal is too narrow, the last such column first.
  // If not NULL, the cell lies in item `index` of this member of the row.
  const char *list;
  size_t index;
  const char *within; // If not NULL, `key` is of this object there.
} cli_column;

// The columns end at one with no key. One that is empty in every row is left out.
void cli_print_table(const ur_node *rows, const cli_column *columns);

#endif
