// Decks and collections in CSV. Columns are found by their headers.
#include "base/csv.h"
#include "cards/deck/formats/totals.h"

enum { MOST_ROWS_ABOVE_HEADER = 20 };

typedef enum { NAME, COUNT, SECTION, SIDEBOARDED, CATEGORY, PRINTING, ROLES } role;

// Of two headers for one role, the earlier here is taken.
static const struct {
  const char *header;
  role role;
} HEADERS[] = {
    {"card name", NAME},
    {"card_name", NAME},
    {"cardname", NAME},
    {"name", NAME},
    {"card", NAME},
    {"count", COUNT},
    {"quantity", COUNT},
    {"qty", COUNT},
    {"amount", COUNT},
    {"copies", COUNT},
    {"section", SECTION},
    {"board", SECTION},
    {"zone", SECTION},
    {"sideboarded", SIDEBOARDED},
    {"sideboard", SIDEBOARDED},
    {"category", CATEGORY},
    {"categories", CATEGORY},
    {"set", PRINTING},
    {"set code", PRINTING},
    {"edition", PRINTING},
};

typedef struct {
  ur_listing *listing;
  ur_csv csv;
  uint32_t column[ROLES]; // From 1; 0 if there is none.
  uint32_t width;
  ur_span name_header;
  uint32_t sum; // Of the counts so far.
  ur_buf name;
} table;

typedef struct {
  ur_span line;
  ur_span cells[ROLES];
  uint32_t filled; // The last column that has anything in it.
} row;

static bool read_header(table *t) {
  size_t best[ROLES] = {0};
  do {
    ur_span cell = ur_csv_cell(&t->csv);
    t->width++;
    for (size_t i = 0; i < UR_COUNT_OF(HEADERS); i++) {
      role kind = HEADERS[i].role;
      if (!ur_span_is(cell, HEADERS[i].header) || (t->column[kind] && best[kind] <= i))
        continue;
      t->column[kind] = t->width;
      best[kind] = i;
      if (kind == NAME)
        t->name_header = cell;
    }
  } while (!t->csv.row_ended);
  if (t->column[COUNT])
    return t->width > 1;
  return t->column[NAME] && (t->column[SECTION] || t->column[PRINTING]);
}

// Leaves the table at the row after its header, and *above at the text before it.
static bool find_header(table *t, ur_span *above, ur_span text) {
  ur_span rest = text;
  for (int i = 0; i < MOST_ROWS_ABOVE_HEADER && rest.length; i++) {
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
      *t = (table){.listing = t->listing, .csv = {.rest = rest, .delimiter = *delimiter}};
      *above = ur_span_slice(text, 0, text.length - rest.length);
      if (read_header(t))
        return true;
    }
    ur_span_take_line(&rest);
  }
  return false;
}

static row take_row(table *t) {
  ur_span rest = t->csv.rest;
  row r = {.line = ur_span_take_line(&rest)};
  for (int kind = 0; kind < ROLES; kind++)
    r.cells[kind] = ur_span_from(r.line, r.line.length);
  uint32_t column = 0;
  do {
    ur_span cell = ur_csv_cell(&t->csv);
    column++;
    if (cell.length)
      r.filled = column;
    for (int kind = 0; kind < ROLES; kind++)
      if (t->column[kind] == column)
        r.cells[kind] = cell;
  } while (!t->csv.row_ended);
  return r;
}

static ur_status read_yes_or_no(bool *out, ur_span cell, ur_diag *diag) {
  *out = ur_span_is(cell, "yes") || ur_span_is(cell, "true") || ur_span_is(cell, "1");
  if (*out || !cell.length || ur_span_is(cell, "no") || ur_span_is(cell, "false") ||
      ur_span_is(cell, "0"))
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_INPUT, cell,
                 "expected 'Yes' or 'No' for whether this card is in the sideboard");
}

static ur_status read_part(ur_deck_part *out, const table *t, const row *r) {
  bool is_sideboarded = false;
  UR_TRY(read_yes_or_no(&is_sideboarded, r->cells[SIDEBOARDED], t->listing->diag));
  ur_span section = r->cells[SECTION];
  *out =
      section.length ? ur_deck_part_named(section) : ur_deck_part_of_categories(r->cells[CATEGORY]);
  if (section.length && *out == UR_PART_UNKNOWN)
    ur_listing_warn(t->listing, section, "'%.*s' is taken as part of the main deck",
                    UR_QUOTED(section));
  if (*out == UR_PART_MAIN || *out > UR_PART_OUTSIDE)
    *out = is_sideboarded ? UR_PART_SIDEBOARD : UR_PART_MAIN;
  return UR_OK;
}

static bool is_guarded(ur_span cell) {
  return ur_span_at(cell, 0) == '\'' && ur_csv_needs_guard(ur_span_from(cell, 1));
}

// Undoes doubled quotes, and the apostrophe that marks a name as plain text.
static ur_status add_card(table *t, ur_span cell, ur_listed_card card) {
  t->name.length = 0;
  ur_buf_puts(&t->name, "");
  for (uint32_t i = is_guarded(cell); i < cell.length; i++) {
    ur_buf_add(&t->name, ur_span_text(cell) + i, 1);
    i += ur_span_at(cell, i) == '"' && ur_span_at(cell, i + 1) == '"';
  }
  if (t->name.failed)
    return ur_fail_memory(t->listing->diag);
  ur_source name = {.name = "", .text = t->name.text, .length = t->name.length};
  return ur_listing_add(t->listing, ur_span_all(&name), card);
}

static bool is_repeated_header(const table *t, const row *r) {
  ur_span name = r->cells[NAME];
  return !ur_is_digit(ur_span_at(r->cells[COUNT], 0)) && name.length == t->name_header.length &&
         !memcmp(ur_span_text(name), ur_span_text(t->name_header), name.length);
}

// A comment or a Markdown fence; but "#N/A" is a cell that went wrong.
static bool is_note(const row *r) {
  return r->filled == 1 && (ur_span_starts(r->line, "# ") || ur_span_starts(r->line, "```"));
}

static ur_status read_row(table *t) {
  ur_diag *diag = t->listing->diag;
  row r = take_row(t);
  ur_span name = r.cells[NAME];
  if (!r.filled || is_repeated_header(t, &r) || is_note(&r))
    return UR_OK;
  if (r.filled > t->width) {
    ur_diag_set(diag, r.line, "this row has %u cells, but the header has %u", r.filled, t->width);
    ur_diag_hint(diag, "put a name that has a comma in double quotes");
    return UR_ERR_INPUT;
  }
  ur_listed_card card = {.count = 1, .span = name.length ? name : r.line};
  if (t->column[COUNT])
    UR_TRY(ur_listing_count(&card.count, r.cells[COUNT], r.cells[COUNT], diag));
  if (card.count == t->sum && t->sum && !name.length)
    return UR_OK;
  if (t->column[COUNT] && ur_is_total_label(name) && !is_guarded(name))
    return ur_listing_add_total(t->listing, r.line, card.count, t->sum);
  t->sum += card.count;
  UR_TRY(read_part(&card.part, t, &r));
  return add_card(t, name, card);
}

ur_status ur_listing_read_table(ur_listing *listing, ur_span text) {
  table t = {.listing = listing};
  ur_span above = text;
  if (!find_header(&t, &above, text))
    return UR_NO;
  listing->deck->format = "CSV";
  if (!t.column[NAME])
    return UR_FAIL(listing->diag, UR_ERR_INPUT, ur_span_from(text, above.length),
                   "this header has no column 'Name' or 'Card Name'");
  if (!t.column[COUNT])
    ur_listing_warn(listing, t.name_header,
                    "there is no column 'Count' or 'Quantity', so each row is taken as one card");
  while (above.length) {
    ur_span line = ur_span_trim(ur_span_take_line(&above));
    if (ur_is_digit(ur_span_at(line, 0)))
      ur_listing_warn(listing, line, "this line is above the header, so it is left out");
  }
  ur_status status = UR_OK;
  while (status == UR_OK && t.csv.rest.length)
    status = read_row(&t);
  ur_buf_free(&t.name);
  return status;
}
