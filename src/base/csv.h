// Rows and cells of a spreadsheet that was saved as text. Cells are spans, so errors can point at
// them.
#ifndef UR_BASE_CSV_H
#define UR_BASE_CSV_H

#include "base/span.h"

typedef struct {
  ur_span rest;   // From the next cell to the end of the text.
  char delimiter; // A space stands for any run of blanks, and '\n' for a single column.
  bool row_ended; // The last cell taken was its row's last; `rest` starts the next row.
} ur_csv;

// Takes a cell, without its quotes and the spaces around it. A quoted cell may hold delimiters and
// line ends; doubled quotes in it stay doubled. A quote that does not enclose a whole cell is text.
ur_span ur_csv_cell(ur_csv *csv);

#endif
