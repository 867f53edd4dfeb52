// The lines of a journal that describe its search, as docs/journal.md gives them.
#include <stdio.h>

#include "search/journal_record.h"
#include "search/legend.h"

#define SPACE "space"
#define OUTCOME "outcome"
#define SHARD "shard"

static const char *const axis_kinds[] = {[UR_AXIS_PARAM] = "param",
                                         [UR_AXIS_SEED] = "seed",
                                         [UR_AXIS_STATE] = "state",
                                         [UR_AXIS_ADVANCE] = "advance"};
static const char *const scalar_kinds[] = {
    [UR_BOOL] = "bool", [UR_UNSIGNED] = "unsigned", [UR_SIGNED] = "signed", [UR_FLOAT] = "float"};

static void write_type(ur_buf *out, const ur_type *type) {
  uint32_t names = type->enumerators ? type->count : 0;
  ur_buf_printf(out, "%s %u %u ", scalar_kinds[type->scalar.kind], type->scalar.bits, names);
  for (uint32_t i = 0; i < names; i++) {
    ur_buf_printf(out, "%s ", type->enumerators[i].name);
    ur_words_add_number(out, type->enumerators[i].value);
  }
}

static void write_legend(ur_buf *out, const ur_legend *legend) {
  ur_buf_puts(out, SPACE " ");
  ur_words_add_number(out, legend->last);
  if (legend->outcome) {
    ur_buf_puts(out, OUTCOME " ");
    write_type(out, legend->outcome);
  }
  for (size_t i = 0; i < legend->labels.count; i++) {
    const ur_axis *axis = &legend->space.axes.items[i];
    ur_buf_printf(out, "%s %s ", axis_kinds[axis->kind], legend->labels.items[i].name);
    write_type(out, legend->labels.items[i].type);
    ur_words_add_number(out, axis->range.low);
    ur_words_add_number(out, axis->range.high);
    ur_words_add_number(out, axis->live);
  }
}

static ur_status note_legend(ur_journal *journal, const ur_legend *legend, ur_diag *diag) {
  ur_buf text = {0};
  write_legend(&text, legend);
  ur_status status = text.failed ? ur_fail_memory(diag) : ur_journal_note(journal, text.text, diag);
  ur_buf_free(&text);
  return status;
}

ur_status ur_journal_describe(ur_journal *journal, const ur_program *program, const ur_space *space,
                              const ur_type *outcome, ur_shard shard, ur_diag *diag) {
  ur_u128 last = 0;
  if (!ur_space_last(&last, space))
    return UR_OK;
  ur_legend legend;
  ur_status status = ur_legend_of(&legend, program, space, diag);
  legend.outcome = outcome;
  if (status == UR_OK)
    status = note_legend(journal, &legend, diag);
  ur_legend_release(&legend);
  char note[48];
  snprintf(note, sizeof note, SHARD " %u %u ", shard.index, shard.count);
  return status == UR_OK && shard.count ? ur_journal_note(journal, note, diag) : status;
}

// Gives the word's place among the choices, or `count` if it is none of them.
static size_t read_choice(ur_words *words, const char *const *choices, size_t count) {
  size_t at = 0;
  while (at < count && !ur_words_skip(words, choices[at]))
    at++;
  return at;
}

static ur_status read_name(const char **out, ur_arena *arena, ur_words *words) {
  ur_words word;
  if (!ur_words_take(&word, words))
    return UR_NO;
  *out = ur_arena_string(arena, word.at, (size_t)(word.end - word.at));
  return *out ? UR_OK : UR_ERR_MEMORY;
}

static bool read_scalar(ur_scalar *out, ur_words *words) {
  size_t kind = read_choice(words, scalar_kinds, UR_COUNT_OF(scalar_kinds));
  ur_u128 bits = 0;
  if (kind == UR_COUNT_OF(scalar_kinds) || !ur_words_number(&bits, words))
    return false;
  *out = (ur_scalar){(uint8_t)kind, (uint8_t)bits};
  return kind == UR_FLOAT ? bits == 32 || bits == 64 : bits >= 1 && bits <= 128;
}

static ur_status read_type(const ur_type **out, ur_arena *arena, ur_words *words) {
  ur_scalar scalar;
  ur_u128 count = 0;
  if (!read_scalar(&scalar, words) || !ur_words_number(&count, words) ||
      count > (size_t)(words->end - words->at))
    return UR_NO;
  ur_enumerator *names = ur_arena_array(arena, (size_t)count + 1, sizeof *names);
  ur_type type = {.kind = UR_TYPE_SCALAR,
                  .cells = 1,
                  .count = (uint32_t)count,
                  .scalar = scalar,
                  .enumerators = count ? names : NULL};
  *out = ur_arena_copy(arena, &type, sizeof type);
  if (!names || !*out)
    return UR_ERR_MEMORY;
  for (size_t i = 0; i < count; i++) {
    UR_TRY(read_name(&names[i].name, arena, words));
    if (!ur_words_number(&names[i].value, words))
      return UR_NO;
  }
  return UR_OK;
}

static ur_status read_axis(ur_legend *out, ur_words *words) {
  size_t kind = read_choice(words, axis_kinds, UR_COUNT_OF(axis_kinds));
  if (kind == UR_COUNT_OF(axis_kinds))
    return UR_NO;
  ur_axis_label label = {0};
  UR_TRY(read_name(&label.name, &out->arena, words));
  UR_TRY(read_type(&label.type, &out->arena, words));
  ur_axis axis = {.kind = (ur_axis_kind)kind, .type = label.type->scalar};
  if (!ur_words_number(&axis.range.low, words) || !ur_words_number(&axis.range.high, words) ||
      !ur_words_number(&axis.live, words) || axis.range.low > axis.range.high)
    return UR_NO;
  bool kept = UR_LIST_PUSH(&out->labels, label) && UR_LIST_PUSH(&out->space.axes, axis);
  return kept ? UR_OK : UR_ERR_MEMORY;
}

ur_status ur_legend_read(ur_legend *out, const char *note) {
  *out = (ur_legend){0};
  ur_words words = {note, note + strlen(note)};
  if (!ur_words_skip(&words, SPACE) || !ur_words_number(&out->last, &words))
    return UR_NO;
  if (ur_words_skip(&words, OUTCOME))
    UR_TRY(read_type(&out->outcome, &out->arena, &words));
  while (words.at < words.end)
    UR_TRY(read_axis(out, &words));
  ur_u128 last = 0;
  if (!out->labels.count || !ur_space_last(&last, &out->space) || last != out->last)
    return UR_NO;
  out->candidate = ur_arena_array(&out->arena, out->labels.count, sizeof *out->candidate);
  return out->candidate ? UR_OK : UR_ERR_MEMORY;
}

bool ur_shard_read(ur_shard *out, const char *note) {
  ur_words words = {note, note + strlen(note)};
  ur_u128 index = 0, count = 0;
  if (!ur_words_skip(&words, SHARD) || !ur_words_number(&index, &words) ||
      !ur_words_number(&count, &words))
    return false;
  *out = (ur_shard){(uint32_t)index, (uint32_t)count};
  return index >= 1 && index <= count && count <= UINT32_MAX;
}
