// The workbench's server: the page, and the library's commands over HTTP on loopback.
#ifndef UR_SERVE_SERVE_H
#define UR_SERVE_SERVE_H

#include <stdbool.h>
#include <stdint.h>

// The server runs its own executable with this one argument for each job.
#define SERVE_JOB_ARGUMENT "--serve-job"

typedef struct serve_server serve_server;

typedef struct {
  uint16_t port;    // 0 for any that is free.
  bool may_move;    // Whether another port will do when that one is taken.
  double job_limit; // In seconds.
} serve_settings;

// Fit to show to the user. Those of serve_start quote no input.
typedef struct {
  char text[256];
} serve_message;

// Answers on threads of its own, which inherit the caller's signal mask. NULL sets *why.
serve_server *serve_start(serve_settings settings, serve_message *why);

// The page's address, with its token. It lasts as long as the server.
const char *serve_url(const serve_server *server);

// Ends the jobs, removes the temporary folder and frees the server.
void serve_stop(serve_server *server);

// A job's whole life: a request from standard input, the reply to standard output. Gives the exit
// code.
int serve_run_job(void);

#endif
