// The option "o" of the commands that write a file.
#ifndef UR_API_OUT_FILE_H
#define UR_API_OUT_FILE_H

#include "api/options.h"

// An error unless it is absent, or names a .svg, .png or .csv that may be written.
ur_status ur_check_out_file(ur_query *query);

// An error unless it names a file that may be written, and that none of the options `inputs`
// names. They end at NULL.
ur_status ur_check_output(ur_query *query, const char *const *inputs);

// Where an input lies in the file system, or NULL if only in memory.
const char *ur_real_path(const ur_query *query, const char *path);

// The value of `option` that stands for the same file as `path`, or NULL.
const char *ur_input_at(const ur_query *query, const char *option, const char *path);

#endif
