#include "search/journal_record.h"

#include "base/number.h"

#define DONE "done"
#define LIKELY "likely"
#define COUNTED "counted"

void ur_words_add_number(ur_buf *out, ur_u128 number) {
  ur_buf_printf(out, "%s ", ur_integer_format((ur_integer){.magnitude = number}, 10).text);
}

static int compare_slots(const void *a, const void *b, void *type) {
  ur_u128 x = ur_key(*(ur_scalar *)type, ((const ur_count_slot *)a)->value);
  ur_u128 y = ur_key(*(ur_scalar *)type, ((const ur_count_slot *)b)->value);
  return (x > y) - (x < y);
}

ur_count_slot *ur_counts_sorted(const ur_counts *counts, ur_scalar type) {
  ur_count_slot *sorted = calloc(counts->value_count + 1, sizeof *sorted);
  if (!sorted)
    return NULL;
  size_t count = 0;
  for (size_t i = 0; i < counts->slot_count; i++)
    if (counts->slots[i].count)
      sorted[count++] = counts->slots[i];
  qsort_r(sorted, count, sizeof *sorted, compare_slots, &type);
  return sorted;
}

static void write_counts(ur_buf *out, const ur_counts *counts) {
  ur_words_add_number(out, counts->excluded);
  ur_words_add_number(out, counts->stopped);
  ur_words_add_number(out, counts->stopped ? counts->first_stopped : 0);
  ur_count_slot *sorted = ur_counts_sorted(counts, UR_UINT_TYPE(128));
  out->failed |= !sorted;
  for (size_t i = 0; sorted && i < counts->value_count; i++) {
    ur_words_add_number(out, sorted[i].value);
    ur_words_add_number(out, sorted[i].count);
  }
  free(sorted);
}

static void write_matches(ur_buf *out, const ur_stretch *stretch) {
  ur_scalar real = UR_FLOAT_TYPE(64);
  if (stretch->left_out)
    ur_buf_printf(out, "%s ",
                  ur_number_format(real, ur_from_double(real, stretch->miss_chance), 10).text);
  ur_words_add_number(out, stretch->unfinished);
  for (size_t i = 0; i < stretch->match_count; i++)
    ur_words_add_number(out, stretch->matches[i]);
}

void ur_record_write(ur_buf *out, const ur_stretch *stretch) {
  ur_buf_printf(out, "%s ", stretch->counts ? COUNTED : stretch->left_out ? LIKELY : DONE);
  ur_words_add_number(out, stretch->first);
  ur_words_add_number(out, stretch->last);
  if (stretch->counts)
    write_counts(out, stretch->counts);
  else
    write_matches(out, stretch);
}

bool ur_words_take(ur_words *word, ur_words *words) {
  const char *space = memchr(words->at, ' ', (size_t)(words->end - words->at));
  if (!space || space == words->at)
    return false;
  *word = (ur_words){words->at, space};
  words->at = space + 1;
  return true;
}

bool ur_words_skip(ur_words *words, const char *expected) {
  ur_words rest = *words, word;
  size_t length = strlen(expected);
  if (!ur_words_take(&word, &rest) || (size_t)(word.end - word.at) != length ||
      memcmp(word.at, expected, length) != 0)
    return false;
  *words = rest;
  return true;
}

bool ur_words_number(ur_u128 *out, ur_words *words) {
  ur_words word;
  if (!ur_words_take(&word, words))
    return false;
  for (*out = 0; word.at < word.end; word.at++)
    if (!ur_is_digit(*word.at) || __builtin_mul_overflow(*out, 10, out) ||
        __builtin_add_overflow(*out, *word.at - '0', out))
      return false;
  return true;
}

static bool read_count(uint64_t *out, ur_words *words) {
  ur_u128 number = 0;
  bool is_sound = ur_words_number(&number, words) && number <= UINT64_MAX;
  *out = (uint64_t)number;
  return is_sound;
}

static bool read_chance(double *out, ur_words *words) {
  ur_words word;
  if (!ur_words_take(&word, words))
    return false;
  ur_source source = {.name = "", .text = word.at, .length = (uint32_t)(word.end - word.at)};
  ur_value value = 0;
  ur_diag ignored;
  ur_status status = ur_real_parse(&value, ur_span_all(&source), UR_FLOAT_TYPE(64), &ignored);
  *out = ur_as_double(UR_FLOAT_TYPE(64), value);
  return status == UR_OK && *out >= 0 && *out <= 1;
}

typedef UR_LIST(ur_u128) match_list;

static ur_status read_matches(ur_stretch *out, match_list *matches, ur_words *words) {
  if ((out->left_out && !read_chance(&out->miss_chance, words)) ||
      !read_count(&out->unfinished, words))
    return UR_NO;
  for (ur_u128 match = 0; words->at < words->end;) {
    if (!ur_words_number(&match, words) || match < out->first || match > out->last ||
        (matches->count && match <= matches->items[matches->count - 1]))
      return UR_NO;
    if (!UR_LIST_PUSH(matches, match))
      return UR_ERR_MEMORY;
  }
  out->matches = matches->items;
  out->match_count = matches->count;
  return UR_OK;
}

// They must add up to the stretch's size.
static ur_status read_counts(ur_stretch *out, ur_counts *counts, ur_words *words) {
  if (out->last >= UINT64_MAX || !read_count(&counts->excluded, words) ||
      !read_count(&counts->stopped, words) || !read_count(&counts->first_stopped, words) ||
      counts->first_stopped > out->last)
    return UR_NO;
  ur_u128 total = (ur_u128)counts->excluded + counts->stopped;
  while (words->at < words->end) {
    ur_count_slot slot = {0};
    if (!ur_words_number(&slot.value, words) || !read_count(&slot.count, words))
      return UR_NO;
    UR_TRY(ur_counts_add(counts, slot.value, slot.count));
    total += slot.count;
  }
  out->counts = counts;
  return total == out->last - out->first + 1 ? UR_OK : UR_NO;
}

ur_status ur_record_read(ur_stretches *list, const char *text, size_t length) {
  ur_words words = {text, text + length};
  ur_stretch stretch = {.left_out = ur_words_skip(&words, LIKELY)};
  bool is_counted = !stretch.left_out && ur_words_skip(&words, COUNTED);
  if (!(stretch.left_out || is_counted || ur_words_skip(&words, DONE)) ||
      !ur_words_number(&stretch.first, &words) || !ur_words_number(&stretch.last, &words) ||
      stretch.first > stretch.last)
    return UR_NO;
  match_list matches = {0};
  ur_counts counts = {.most_values = SIZE_MAX};
  ur_status status = is_counted ? read_counts(&stretch, &counts, &words)
                                : read_matches(&stretch, &matches, &words);
  if (status == UR_OK && !ur_stretches_insert(list, list->count, &stretch))
    status = UR_ERR_MEMORY;
  UR_LIST_FREE(&matches);
  ur_counts_release(&counts);
  return status;
}
