// The route api/ask: finds a slot, starts a job, and makes its lines the reply.
#include <stdlib.h>
#include <time.h>

#include "relay.h"
#include "request.h"
#include "server.h"

enum { CHUNK_BYTES = 1 << 16, SLOT_POLL_NANOSECONDS = 2000000 };

typedef struct {
  serve_server *server; // One of whose slots it holds.
  serve_exchange exchange;
  serve_relay relay;
} asking;

// The page drops old questions as it asks new ones, so a slot is often about to come free.
static bool take_slot(serve_server *server, int client) {
  double end = serve_now() + SERVE_SLOT_WAIT_SECONDS;
  while (!serve_has_left(client) && serve_now() < end) {
    if (sem_trywait(&server->free_slots) == 0)
      return true;
    (void)nanosleep(&(struct timespec){.tv_nsec = SLOT_POLL_NANOSECONDS}, NULL);
  }
  return false;
}

// Waiting for a job is not idling. The clock starts again when a limit follows none.
static void set_idle_limit(serve_exchange exchange, unsigned seconds) {
  exchange.http->set_connection_option(exchange.connection, MHD_CONNECTION_OPTION_TIMEOUT, seconds);
}

static ssize_t read_reply(void *context, uint64_t position, char *out, size_t room) {
  (void)position;
  asking *ask = context;
  set_idle_limit(ask->exchange, 0);
  ssize_t length = serve_relay_read(&ask->relay, out, room);
  set_idle_limit(ask->exchange, SERVE_IDLE_SECONDS);
  if (length < 0)
    return MHD_CONTENT_READER_END_WITH_ERROR;
  return length ? length : MHD_CONTENT_READER_END_OF_STREAM;
}

static void finish(void *context) {
  asking *ask = context;
  serve_relay_release(&ask->relay);
  (void)sem_post(&ask->server->free_slots);
  free(ask);
}

// Takes over `ask`.
static enum MHD_Result start_job(asking *ask, const serve_buffer *body) {
  serve_exchange exchange = ask->exchange;
  serve_message why;
  if (!serve_process_start(&ask->relay.process, &ask->server->folder, body, &why)) {
    finish(ask);
    return serve_refuse(exchange, MHD_HTTP_INTERNAL_SERVER_ERROR, why.text);
  }
  struct MHD_Response *response = exchange.http->create_response_from_callback(
      MHD_SIZE_UNKNOWN, CHUNK_BYTES, read_reply, ask, finish);
  if (!response)
    finish(ask);
  return serve_reply(exchange, MHD_HTTP_OK, "application/x-ndjson", response);
}

static bool is_sound(const serve_buffer *body, serve_message *why) {
  serve_request request;
  bool is_read = serve_request_read(&request, body, why);
  serve_request_release(&request);
  return is_read;
}

static int socket_of(serve_exchange exchange) {
  return exchange.http->get_connection_info(exchange.connection, MHD_CONNECTION_INFO_CONNECTION_FD)
      ->connect_fd;
}

enum MHD_Result serve_ask(serve_server *server, serve_exchange exchange, const serve_buffer *body) {
  serve_message why;
  if (!is_sound(body, &why))
    return serve_refuse(exchange, MHD_HTTP_BAD_REQUEST, why.text);
  asking *ask = malloc(sizeof *ask);
  if (!ask)
    return MHD_NO;
  int client = socket_of(exchange);
  if (!take_slot(server, client)) {
    free(ask);
    serve_fail(&why, "%d jobs are running already; cancel one, or wait", SERVE_MOST_JOBS);
    return serve_refuse(exchange, MHD_HTTP_TOO_MANY_REQUESTS, why.text);
  }
  *ask =
      (asking){.server = server,
               .exchange = exchange,
               .relay = {.client = client, .limit = server->job_limit, .started_at = serve_now()}};
  return start_job(ask, body);
}
