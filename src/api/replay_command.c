#include "api/replay_command.h"

#include "base/printable.h"
#include "observe/value_text.h"

static bool needs_quotes(const char *word) {
  for (const char *at = word; *at; at++)
    if (!ur_is_letter(*at) && !ur_is_digit(*at) && !strchr("_-+.,/:=", *at))
      return true;
  return !*word || *word == '='; // zsh expands "=name".
}

// Gives the rest of the word. A control character is spelt out, since it cannot be shown or pasted.
static const char *add_quoted_character(ur_buf *out, const char *word) {
  size_t length = ur_control_length(word);
  for (size_t i = 0; i < length; i++)
    ur_buf_printf(out, "'\"$(printf '\\%03o')\"'", (unsigned char)word[i]);
  if (!length)
    ur_buf_add(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
  return word + (length ? length : 1);
}

static void add_word(ur_buf *out, const char *word) {
  if (!needs_quotes(word)) {
    ur_buf_printf(out, " %s", word);
    return;
  }
  ur_buf_puts(out, " '");
  while (*word)
    word = add_quoted_character(out, word);
  ur_buf_puts(out, "'");
}

// Adds nothing for an empty value. Frees the value.
static void add_flag(ur_buf *out, const char *flag, ur_buf *value) {
  out->failed |= value->failed;
  if (value->length) {
    add_word(out, flag);
    add_word(out, value->text);
  }
  ur_buf_free(value);
}

// As --state and --set read it.
static void write_value(ur_buf *out, const ur_type *type, const ur_value *cells) {
  if (type->kind == UR_TYPE_SCALAR) {
    ur_value_print(out, type, *cells, 10);
    return;
  }
  bool is_array = type->kind == UR_TYPE_ARRAY;
  ur_buf_puts(out, is_array ? "[" : "{");
  for (uint32_t i = 0; i < type->count; i++) {
    ur_buf_puts(out, i ? "," : "");
    if (is_array) {
      write_value(out, type->element, cells + (size_t)i * type->element->cells);
    } else {
      ur_buf_printf(out, "%s=", type->fields[i].name);
      write_value(out, type->fields[i].type, cells + type->fields[i].offset);
    }
  }
  ur_buf_puts(out, is_array ? "]" : "}");
}

static void write_variable(ur_buf *out, const ur_variable *variable, const ur_value *cells) {
  ur_buf_printf(out, "%s%s=", out->length ? "," : "", variable->name);
  write_value(out, variable->type, cells + variable->address);
}

static bool has_default(const ur_program *program, const ur_variable *variable,
                        const ur_value *cells) {
  return memcmp(cells + variable->address, program->initial + variable->address,
                variable->type->cells * sizeof *cells) == 0;
}

static void add_start(ur_buf *out, const ur_program *program, const ur_witness *witness) {
  ur_buf state = {0};
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *variable = program->variables[i];
    ur_buf param = {0};
    if (variable->storage == UR_STORAGE_STATE && witness->uses_state)
      write_variable(&state, variable, witness->cells);
    if (variable->storage == UR_STORAGE_PARAM && !has_default(program, variable, witness->cells))
      write_variable(&param, variable, witness->cells);
    add_flag(out, "--set", &param);
  }
  add_flag(out, "--state", &state);
}

static void add_flags(ur_buf *out, const ur_session *session, const ur_witness *witness) {
  add_start(out, session->program, witness);
  ur_buf draws = {0};
  for (size_t i = 0; i < witness->draw_count; i++)
    ur_buf_printf(&draws, "%s%s", i ? "," : "",
                  ur_number_format(UR_INT_TYPE(128), (ur_value)witness->draws[i], 10).text);
  add_flag(out, "--draws", &draws);
  if (ur_has(session->query, "budget")) {
    add_word(out, "--budget");
    add_word(out, ur_text_of(session->query, "budget"));
  }
}

void ur_write_replay(ur_buf *out, const ur_session *session, const ur_bug *bug) {
  const char *model = ur_text_of(session->query, "model");
  const char *text = bug->subject->text;
  bool looks_like_flag = *model == '-' || *text == '-';
  ur_buf_puts(out, "unroll run");
  if (looks_like_flag) {
    add_flags(out, session, bug->witness);
    add_word(out, "--");
  }
  add_word(out, strcmp(model, "<stdin>") == 0 ? "-" : model);
  add_word(out, text);
  if (!looks_like_flag)
    add_flags(out, session, bug->witness);
}
