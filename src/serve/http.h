// libmicrohttpd, and replies made with it. It brings in GnuTLS and is slow to load, so it is opened
// only when a server starts.
#ifndef UR_SERVE_HTTP_H
#define UR_SERVE_HTTP_H

#include <microhttpd.h>

#include "assets.h"
#include "common.h"

// clang-format off
#define SERVE_HTTP_FUNCTIONS(X) \
  X(start_daemon) X(stop_daemon) X(lookup_connection_value) X(get_connection_info) \
  X(set_connection_option) X(create_response_from_buffer) X(create_response_from_callback) \
  X(add_response_header) X(queue_response) X(destroy_response)
// clang-format on
// NOLINTNEXTLINE(bugprone-macro-parentheses): the second use declares a name.
#define SERVE_AS_POINTER(name) __typeof__(&MHD_##name) name;

typedef struct {
  SERVE_HTTP_FUNCTIONS(SERVE_AS_POINTER)
} serve_http;

// False sets *why.
bool serve_http_load(serve_http *out, serve_message *why);

// One request and its reply.
typedef struct {
  const serve_http *http;
  struct MHD_Connection *connection;
} serve_exchange;

// NULL if the request has none.
const char *serve_header(serve_exchange exchange, const char *name);

// These add the headers that every reply has. MHD_NO closes the connection.

// Takes over `response`, which may be NULL.
enum MHD_Result serve_reply(serve_exchange exchange, unsigned status, const char *type,
                            struct MHD_Response *response);
enum MHD_Result serve_reply_asset(serve_exchange exchange, unsigned status,
                                  const serve_asset *asset);
enum MHD_Result serve_redirect(serve_exchange exchange, const char *path);
enum MHD_Result serve_refuse(serve_exchange exchange, unsigned status, const char *message);

#endif
