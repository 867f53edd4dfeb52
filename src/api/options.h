// Checks a query's options against a command, and reads their values.
#ifndef UR_API_OPTIONS_H
#define UR_API_OPTIONS_H

#include "api/query.h"
#include "base/number.h"

// Names each setting's option. Refuses unknown, repeated and missing ones.
ur_status ur_options_bind(ur_query *query, const ur_command *command);

// The rest need a bound query, and put their errors in its diagnostic.

bool ur_has(const ur_query *query, const char *name);

// The first value given, or NULL.
const char *ur_text_of(const ur_query *query, const char *name);

// Walks the settings of an option that repeats. NULL comes before the first and after the last.
const ur_setting *ur_next_setting(const ur_query *query, const char *name,
                                  const ur_setting *previous);

// A setting's value as a source named after its option, which lives until the command returns.
ur_status ur_setting_span(ur_span *out, ur_query *query, const ur_setting *setting);
ur_status ur_option_span(ur_span *out, ur_query *query, const char *name);

// These three leave *out as it is when the option is absent.
ur_status ur_option_integer(ur_integer *out, ur_query *query, const char *name);
ur_status ur_option_count(uint64_t *out, ur_query *query, const char *name, uint64_t least,
                          uint64_t most);
ur_status ur_option_seconds(double *out, ur_query *query, const char *name);

// An error if `name` is given without `other`.
ur_status ur_option_needs(ur_query *query, const char *name, const char *other);

// An error if both are given.
ur_status ur_option_excludes(ur_query *query, const char *name, const char *other);

#endif
