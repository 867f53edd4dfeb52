// What a job's process does to itself before it starts work.
#ifndef UR_SERVE_CONFINE_H
#define UR_SERVE_CONFINE_H

#include <stdbool.h>

// Limits its memory, and ties its life to the server's.
void serve_confine_job(void);

// Whether the server has asked it to stop, or has died. It then has a second to tidy up.
bool serve_job_is_cancelled(void);

#endif
