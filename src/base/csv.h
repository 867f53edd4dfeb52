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

// The line without the empty cells that a spreadsheet adds to make its rows equally long.
ur_span ur_csv_without_filler(ur_span line);

// Whether the line says nothing: an empty row, Excel's `sep=;`, or Markdown's fence around a paste.
bool ur_csv_is_empty_row(ur_span line);

// The first line with `mark` in it, if each line that starts with a number could be just one, in
// which a comma is a decimal comma, and a space groups thousands or stands before a percent sign.
// Else, or if the file's spaces were plain ones, an empty span.
ur_span ur_csv_lone_number_with(ur_span text, char mark);

#endif
