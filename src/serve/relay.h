// Passes a job's reply on to the client. Only whole lines go, and the last is always an answer,
// whatever becomes of the job.
#ifndef UR_SERVE_RELAY_H
#define UR_SERVE_RELAY_H

#include "process.h"

// Set the first three; the rest start as zero.
typedef struct {
  int client; // Its socket, which is only watched.
  double limit, started_at;
  serve_process process;
  serve_buffer pending;
  size_t sent, whole; // How much of `pending` has gone, and how much is whole lines.
  bool has_answer;
} serve_relay;

// Whether the other end has closed a socket, or the server has shut it down.
bool serve_has_left(int client);

// Waits for more of the reply. Gives its length, 0 after the end, or -1 if the client has left or
// memory has run out.
ssize_t serve_relay_read(serve_relay *relay, char *out, size_t room);

// Ends the job too.
void serve_relay_release(serve_relay *relay);

#endif
