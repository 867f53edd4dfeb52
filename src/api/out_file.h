// The option "o" of the commands that write a picture or a spreadsheet.
#ifndef UR_API_OUT_FILE_H
#define UR_API_OUT_FILE_H

#include "api/options.h"

// An error unless it is absent, or names a .svg, .png or .csv that may be written.
ur_status ur_check_out_file(ur_query *query);

#endif
