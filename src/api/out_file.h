// The option "o" of the commands that write a file.
#ifndef UR_API_OUT_FILE_H
#define UR_API_OUT_FILE_H

#include "api/options.h"

// An error unless it is absent, or names a .svg, .png or .csv that may be written.
ur_status ur_check_out_file(ur_query *query);

// An error unless it names a file that may be written, and that is no journal of the command.
ur_status ur_check_output(ur_query *query);

// An error if "o" or "journal" would write over `input`. Every file that is read through the
// query's host passes here, so a command need not list what its model brings in.
ur_status ur_check_input(const ur_query *query, const char *input, ur_diag *diag);

// Writes the file, and adds "written" to the answer. `original` is as for ur_file_save_like.
ur_status ur_save_output(ur_query *query, const char *original, const ur_buf *bytes);

// Where an input lies in the file system, or NULL if only in memory.
const char *ur_real_path(const ur_query *query, const char *path);

// The value of `option` that stands for the same file as `path`, or NULL.
const char *ur_input_at(const ur_query *query, const char *option, const char *path);

#endif
