// A running server, from the inside. Each connection has a thread, which may block.
#ifndef UR_SERVE_SERVER_H
#define UR_SERVE_SERVER_H

#include <semaphore.h>

#include "folder.h"
#include "guard.h"
#include "http.h"

enum {
  SERVE_MOST_BODY_MB = 8,
  SERVE_MOST_CONNECTIONS = 64,
  SERVE_MOST_JOBS = 8,
  SERVE_SLOT_WAIT_SECONDS = 2,
  SERVE_IDLE_SECONDS = 15,
};

// Only `free_slots` changes while it runs.
struct serve_server {
  serve_http http;
  struct MHD_Daemon *daemon;
  serve_guard guard;
  serve_folder folder;
  sem_t free_slots;
  double job_limit;
  char url[80];
};

// routes.c: libmicrohttpd's callbacks, whose context is the server.

enum MHD_Result serve_route(void *context, struct MHD_Connection *connection, const char *path,
                            const char *method, const char *version, const char *part,
                            size_t *part_length, void **state);
void serve_forget_request(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode reason);

// ask.c

// Replies to a POST to api/ask, with a job's lines or a refusal.
enum MHD_Result serve_ask(serve_server *server, serve_exchange exchange, const serve_buffer *body);

#endif
