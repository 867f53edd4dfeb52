// A job, from outside: a process of its own, so that a hang or an abort harms nothing else.
#ifndef UR_SERVE_PROCESS_H
#define UR_SERVE_PROCESS_H

#include <sys/types.h>

#include "folder.h"

typedef struct {
  pid_t pid;  // Also its session's id; 0 when it is not running.
  int output; // A pipe from its standard output.
  serve_folder folder;
} serve_process;

// The process dies with the calling thread at the latest. False sets *why.
bool serve_process_start(serve_process *out, const serve_folder *root, const serve_buffer *request,
                         serve_message *why);

// Ends it and all that it started, and removes its folder. Gives its wait status, or 0 if it was
// not running.
int serve_process_end(serve_process *process);

#endif
