#include "api/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "base/suggest.h"
#include "base/text.h"

#define MOST_SECONDS 1e6

enum { MOST_SETTINGS = 1 << 16 };

typedef struct {
  char text[80];
} label;

static label flag_label(const char *name) {
  label out;
  bool is_word = strlen(name) != 1 || strchr("xy", *name); // The axes' names are whole words.
  snprintf(out.text, sizeof out.text, "%s%s", is_word ? "--" : "-", name);
  return out;
}

// As a command line has it: "--seed", "-n", "EXPR".
static label option_label(const ur_option *option) {
  label out = flag_label(option->name);
  if (option->traits & UR_OPERAND)
    snprintf(out.text, sizeof out.text, "%s", option->value);
  return out;
}

const ur_setting *ur_next_setting(const ur_query *query, const char *name,
                                  const ur_setting *previous) {
  size_t first = previous ? (size_t)(previous - query->settings.items) + 1 : 0;
  for (size_t i = first; i < query->settings.count; i++) {
    const ur_setting *setting = &query->settings.items[i];
    if (setting->option && strcmp(setting->option->name, name) == 0)
      return setting;
  }
  return NULL;
}

static const ur_setting *find_setting(const ur_query *query, const char *name) {
  return ur_next_setting(query, name, NULL);
}

static bool means(const char *typed, const char *name) {
  static const char *const synonyms[][2] = {
      {"n", "limit"}, {"limit", "n"}, {"out", "o"}, {"output", "o"}};
  for (size_t i = 0; i < UR_COUNT_OF(synonyms); i++)
    if (strcmp(typed, synonyms[i][0]) == 0 && strcmp(name, synonyms[i][1]) == 0)
      return true;
  return strcasecmp(typed, name) == 0;
}

// NULL if no flag is near.
static const char *nearest_flag(const ur_command *command, const char *typed) {
  ur_suggestion near = {.typed = typed};
  const char *longer = NULL;
  for (const ur_option *option = command->options; option->name; option++) {
    if (option->traits & UR_OPERAND)
      continue;
    if (means(typed, option->name))
      return option->name;
    ur_suggest_offer(&near, option->name);
    if (!longer && strlen(typed) > 2 && strncmp(typed, option->name, strlen(typed)) == 0)
      longer = option->name;
  }
  return near.best ? near.best : longer;
}

// A name that still has its dashes, of whatever kind, is quoted as it was typed.
static ur_status fail_unknown(const ur_command *command, const char *name, ur_diag *diag) {
  const char *bare = name;
  while (*bare && !ur_is_letter(*bare))
    bare++;
  ur_diag_set(diag, UR_NOWHERE, "%s has no option %s", command->name,
              bare == name ? flag_label(name).text : name);
  const char *near = nearest_flag(command, bare);
  if (near)
    ur_diag_hint(diag, "did you mean %s?%s", flag_label(near).text,
                 *name & 0x80 ? " Type it with plain hyphens" : "");
  else
    ur_diag_hint(diag, "'unroll %s --help' lists its options", command->name);
  return UR_ERR_INPUT;
}

static ur_status bind(ur_query *query, ur_setting *setting, const ur_option *option) {
  label name = option_label(option);
  ur_diag *diag = &query->diag;
  if (option->value && !setting->value)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "%s needs a value: %s", name.text,
                   option->value);
  if (!option->value && setting->value)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "%s takes no value", name.text);
  if (option->value && !(option->traits & UR_REPEATS) && ur_has(query, option->name))
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "%s is given twice", name.text);
  setting->option = option;
  return UR_OK;
}

static ur_status bind_named(ur_query *query, ur_setting *setting, const ur_command *command) {
  for (const ur_option *option = command->options; option->name; option++)
    if (strcmp(option->name, setting->name) == 0)
      return bind(query, setting, option);
  return fail_unknown(command, setting->name, &query->diag);
}

static ur_status bind_operand(ur_query *query, ur_setting *setting, const ur_command *command) {
  for (const ur_option *option = command->options; option->name; option++)
    if ((option->traits & UR_OPERAND) &&
        ((option->traits & UR_REPEATS) || !ur_has(query, option->name)))
      return bind(query, setting, option);
  ur_diag_set(&query->diag, UR_NOWHERE, "%s has no use for the argument '%s'", command->name,
              setting->value ? setting->value : "");
  ur_diag_hint(&query->diag, "put quotes around text that has spaces in it; see 'unroll %s --help'",
               command->name);
  return UR_ERR_INPUT;
}

static ur_status check_required(ur_query *query, const ur_command *command) {
  for (const ur_option *option = command->options; option->name; option++) {
    if (!(option->traits & UR_REQUIRED) || ur_has(query, option->name))
      continue;
    ur_diag_set(&query->diag, UR_NOWHERE, "%s needs %s: %s", command->name,
                option_label(option).text, option->help);
    ur_diag_hint(&query->diag, "for example: unroll %s", ur_command_example(command));
    return UR_ERR_INPUT;
  }
  return UR_OK;
}

// Names go first: after a misspelt flag, its value looks like one operand too many.
ur_status ur_options_bind(ur_query *query, const ur_command *command) {
  ur_setting *settings = query->settings.items;
  size_t count = query->settings.count;
  if (count > MOST_SETTINGS)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "too many options and arguments: the limit is %d", MOST_SETTINGS);
  for (size_t i = 0; i < count; i++)
    settings[i].option = NULL;
  for (size_t i = 0; i < count; i++)
    if (settings[i].name)
      UR_TRY(bind_named(query, &settings[i], command));
  for (size_t i = 0; i < count; i++)
    if (!settings[i].name)
      UR_TRY(bind_operand(query, &settings[i], command));
  return check_required(query, command);
}

bool ur_has(const ur_query *query, const char *name) { return find_setting(query, name) != NULL; }

const char *ur_text_of(const ur_query *query, const char *name) {
  const ur_setting *setting = find_setting(query, name);
  return setting ? setting->value : NULL;
}

ur_status ur_setting_span(ur_span *out, ur_query *query, const ur_setting *setting) {
  const ur_source *source = NULL;
  UR_TRY(ur_text_decode(&source, &query->work, option_label(setting->option).text, setting->value,
                        strlen(setting->value), &query->diag));
  *out = ur_span_all(source);
  return UR_OK;
}

ur_status ur_option_span(ur_span *out, ur_query *query, const char *name) {
  const ur_setting *setting = find_setting(query, name);
  if (!setting)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "%s is missing", flag_label(name).text);
  return ur_setting_span(out, query, setting);
}

ur_status ur_option_integer(ur_integer *out, ur_query *query, const char *name) {
  if (!ur_has(query, name))
    return UR_OK;
  ur_span text;
  UR_TRY(ur_option_span(&text, query, name));
  return ur_integer_parse(out, text, &query->diag);
}

ur_status ur_option_count(uint64_t *out, ur_query *query, const char *name, uint64_t least,
                          uint64_t most) {
  if (!ur_has(query, name))
    return UR_OK;
  ur_integer number = {0};
  UR_TRY(ur_option_integer(&number, query, name));
  if (number.negative || number.magnitude < least || number.magnitude > most)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "%s is %s, but must lie in %" PRIu64 "..%" PRIu64, flag_label(name).text,
                   ur_text_of(query, name), least, most);
  *out = (uint64_t)number.magnitude;
  return UR_OK;
}

ur_status ur_option_seconds(double *out, ur_query *query, const char *name) {
  if (!ur_has(query, name))
    return UR_OK;
  ur_span text;
  ur_value value = 0;
  UR_TRY(ur_option_span(&text, query, name));
  UR_TRY(ur_real_parse(&value, text, UR_FLOAT_TYPE(64), &query->diag));
  *out = ur_as_double(UR_FLOAT_TYPE(64), value);
  if (*out > 0 && *out <= MOST_SECONDS)
    return UR_OK;
  return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                 "%s is %s, but must be above 0 and at most %.0f seconds", flag_label(name).text,
                 ur_text_of(query, name), MOST_SECONDS);
}

ur_status ur_option_needs(ur_query *query, const char *name, const char *other) {
  const ur_setting *setting = find_setting(query, name);
  if (!setting || ur_has(query, other))
    return UR_OK;
  return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "%s applies only with %s",
                 option_label(setting->option).text, flag_label(other).text);
}

ur_status ur_option_excludes(ur_query *query, const char *name, const char *other) {
  const ur_setting *first = find_setting(query, name);
  const ur_setting *second = find_setting(query, other);
  if (!first || !second)
    return UR_OK;
  return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "%s and %s cannot be used together",
                 option_label(first->option).text, option_label(second->option).text);
}
