// Observations as one event a line.
#include "base/csv.h"
#include "observe/reader.h"

enum { MOST_TITLE_LINES = 20 };

// An open-addressed table from a line's text to its expression.
typedef struct {
  ur_span text;
  const ur_expr *expr; // NULL in a free slot.
} slot;

typedef struct {
  const ur_entry_reader *reader;
  ur_program *program;
  slot *slots;
  size_t used, capacity; // The capacity is a power of two.
} events;

static slot *find_slot(slot *slots, size_t capacity, ur_span text) {
  uint64_t hash = 0xcbf29ce484222325; // FNV-1a.
  for (uint32_t i = 0; i < text.length; i++)
    hash = (hash ^ (unsigned char)ur_span_at(text, i)) * 0x100000001b3;
  for (size_t at = (size_t)(hash ^ hash >> 32);; at++) {
    slot *found = &slots[at & (capacity - 1)];
    if (!found->expr || (found->text.length == text.length &&
                         memcmp(ur_span_text(found->text), ur_span_text(text), text.length) == 0))
      return found;
  }
}

static bool make_room(events *e) {
  if (e->used * 2 < e->capacity)
    return true;
  size_t capacity = e->capacity ? e->capacity * 2 : 64;
  slot *slots = calloc(capacity, sizeof *slots);
  if (!slots)
    return false;
  for (size_t i = 0; i < e->capacity; i++)
    if (e->slots[i].expr)
      *find_slot(slots, capacity, e->slots[i].text) = e->slots[i];
  free(e->slots);
  e->slots = slots;
  e->capacity = capacity;
  return true;
}

// Whether the user seems to have given values and forgotten --of.
static bool is_bare_value(ur_span text) {
  if (ur_span_skip(text, 0, "0123456789 \t,;.-[]?!") == text.length)
    return true;
  text = ur_span_from(text, ur_span_skip(text, 0, "["));
  uint32_t end = ur_span_starts(text, "true") ? 4 : ur_span_starts(text, "false") ? 5 : 0;
  return end && ur_span_skip(text, end, "truefalsTRUEFALS \t,;]") == text.length;
}

static ur_status fail_bare_value(ur_span text, ur_diag *diag) {
  ur_diag_set(diag, text, "'%.*s' is a value, not an event", UR_QUOTED(text));
  ur_diag_hint(diag, "say what gave the values with --of EXPR, or write lines like EXPR == VALUE");
  return UR_ERR_INPUT;
}

// C's comma operator would make `roll(),5` and `flip(), flip()` hold with less than they say.
static bool is_several_cells(const ur_expr *expr) {
  if (expr->kind != UR_EXPR_SEQUENCE || expr->type->kind == UR_TYPE_VOID)
    return false;
  const ur_expr *dropped = expr->a->kind == UR_EXPR_SEQUENCE ? expr->a->b : expr->a;
  return expr->b->kind == UR_EXPR_CONSTANT ||
         (dropped->kind == UR_EXPR_CALL && ur_is_bool(dropped->type));
}

static ur_status fail_several_cells(ur_span text, ur_diag *diag) {
  ur_diag_set(diag, text, "a comma here would throw away what was seen");
  ur_diag_hint(diag, "write one event a line, as EXPR == VALUE");
  return UR_ERR_INPUT;
}

static ur_status compile(const ur_expr **out, events *e, ur_span text) {
  ur_diag *diag = e->reader->diag;
  if (!make_room(e))
    return ur_fail_memory(diag);
  slot *found = find_slot(e->slots, e->capacity, text);
  if (!found->expr) {
    if (is_bare_value(text))
      return fail_bare_value(text, diag);
    const ur_expr *expr = NULL;
    UR_TRY(ur_program_expression(&expr, e->program, text, e->reader->host, diag));
    if (expr->kind == UR_EXPR_CONSTANT && expr->type->scalar.kind != UR_BOOL)
      return fail_bare_value(text, diag);
    for (const ur_expr *part = expr; part->kind == UR_EXPR_SEQUENCE; part = part->a)
      if (is_several_cells(part))
        return fail_several_cells(text, diag);
    *found = (slot){text, expr};
    e->used++;
  }
  *out = found->expr;
  return UR_OK;
}

// Drops the semicolon that ends a statement, and what a spreadsheet adds to a row of one cell.
static ur_span without_wrapping(ur_span line) {
  line = ur_span_trim(ur_csv_without_filler(ur_span_from(line, ur_span_skip(line, 0, ";,"))));
  if (line.length < 2 || ur_span_at(line, 0) != '"' || ur_span_at(line, line.length - 1) != '"')
    return line;
  ur_span inner = ur_span_slice(line, 1, line.length - 1);
  return ur_span_has(inner, '"') ? line : ur_without_comment(inner);
}

// event = [count "x"] ("skip" steps | expression)
static ur_status read_event(events *e, ur_span line) {
  ur_span text = line;
  ur_span repeat = ur_take_repeat(&text);
  ur_entry entry = {.kind = UR_ENTRY_UNSEEN, .span = line};
  if (ur_take_skip(e->reader, &text)) {
    UR_TRY(ur_skip_entry(&entry, line, text, e->reader->diag));
    return ur_add_entries(e->reader, &entry, repeat);
  }
  if (text.length == 0)
    return UR_FAIL(e->reader->diag, UR_ERR_INPUT, line, "the event to repeat is missing");
  UR_TRY(compile(&entry.expr, e, text));
  if (ur_is_bool(entry.expr->type)) {
    entry.kind = UR_ENTRY_SEEN;
    entry.keys = (ur_range){1, 1};
  }
  return ur_add_entries(e->reader, &entry, repeat);
}

// Words that call nothing and compare nothing, and are no event: "Run 3, second try".
static bool is_title(events *e, ur_span line) {
  char first = ur_span_at(line, 0);
  if (!ur_is_letter(first) && !(first & 0x80))
    return false;
  for (const char *sign = "([=<>"; *sign; sign++)
    if (ur_span_has(line, *sign))
      return false;
  ur_span rest = line;
  const ur_expr *expr = NULL;
  return !is_bare_value(line) && !ur_span_starts(line, "skip") && !ur_take_repeat(&rest).length &&
         ur_program_expression(&expr, e->program, line, NULL, &(ur_diag){0}) == UR_ERR_INPUT;
}

static ur_span take_line(ur_span *rest) {
  ur_span line = without_wrapping(ur_without_comment(ur_span_take_line(rest)));
  return ur_csv_is_empty_row(line) ? ur_span_slice(line, 0, 0) : line;
}

// Titles are passed over only if an event with a call or a comparison follows them.
static ur_span skip_titles(events *e, ur_span all) {
  ur_span rest = all, start = all, line = take_line(&rest);
  for (unsigned count = 0; rest.length && count < MOST_TITLE_LINES; count++) {
    if (line.length && !is_title(e, line))
      break;
    start = rest;
    line = take_line(&rest);
  }
  if (!ur_span_has(line, '(') && !ur_span_has(line, '='))
    return all;
  for (all.length -= start.length; all.length;)
    if ((line = take_line(&all)).length)
      ur_warn_reading(e->reader, line, "this line is taken as a title, not as an event",
                      "if it is one, a # before it silences this warning");
  return start;
}

ur_status ur_read_events(const ur_entry_reader *reader, ur_program *program) {
  events e = {.reader = reader, .program = program};
  ur_status status = UR_OK;
  ur_span rest = skip_titles(&e, ur_span_all(reader->out->source));
  while (status == UR_OK && rest.length) {
    ur_span line = take_line(&rest);
    if (line.length)
      status = read_event(&e, line);
  }
  free(e.slots);
  return status;
}
