// Decides what each request gets.
#include <stdlib.h>
#include <string.h>

#include "server.h"

#define MOST_BODY ((size_t)SERVE_MOST_BODY_MB << 20)

// A browser shows a refusal only if it could send the whole body, so some excess is read and
// dropped.
#define MOST_DRAINED (8 * MOST_BODY)

typedef struct {
  serve_buffer body; // Kept only for those who may ask.
  size_t received;
  bool is_trusted;
} upload;

static enum MHD_Result send_asset(serve_exchange exchange, unsigned status, const char *name) {
  for (const serve_asset *asset = serve_page_assets; asset->name; asset++)
    if (strcmp(asset->name, name) == 0)
      return serve_reply_asset(exchange, status, asset);
  return serve_refuse(exchange, MHD_HTTP_NOT_FOUND, "there is no such page");
}

static bool only_reads(const char *method) {
  return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
}

// "/", "/WORD" or "/WORD/".
static bool is_page(const char *path) {
  const char *slash = *path ? strchr(path + 1, '/') : NULL;
  return !slash || !slash[1];
}

// An old link gets a page that says so, and that moves on if the browser knows the new token.
static enum MHD_Result answer_stranger(serve_exchange exchange, const char *method,
                                       const char *path) {
  if (only_reads(method) && strcmp(path, "/locked.js") == 0)
    return send_asset(exchange, MHD_HTTP_OK, "locked.js");
  if (only_reads(method) && is_page(path))
    return send_asset(exchange, MHD_HTTP_FORBIDDEN, "locked.html");
  return serve_refuse(exchange, MHD_HTTP_FORBIDDEN,
                      "the token is wrong; open the address that 'unroll serve' printed");
}

static enum MHD_Result refuse_size(serve_exchange exchange) {
  serve_message why;
  serve_fail(&why, "the request is over %d MB, the workbench's limit", SERVE_MOST_BODY_MB);
  return serve_refuse(exchange, MHD_HTTP_CONTENT_TOO_LARGE, why.text);
}

// Why a request comes from the wrong place, or NULL.
static const char *objection(const serve_server *server, serve_exchange exchange) {
  if (!serve_allows_host(&server->guard, serve_header(exchange, "Host")))
    return "the Host is not this server";
  if (!serve_allows_origin(&server->guard, serve_header(exchange, "Origin")))
    return "the Origin is not this server's page";
  return NULL;
}

static enum MHD_Result answer(serve_server *server, serve_exchange exchange, const char *method,
                              const char *path, const upload *sent) {
  const char *why = objection(server, exchange);
  if (why)
    return serve_refuse(exchange, MHD_HTTP_FORBIDDEN, why);
  const char *route = serve_after_token(&server->guard, path);
  if (!route)
    return answer_stranger(exchange, method, path);
  if (sent->received > MOST_BODY)
    return refuse_size(exchange);
  bool asks = strcmp(route, "/api/ask") == 0;
  if (asks ? strcmp(method, "POST") != 0 : !only_reads(method))
    return serve_refuse(exchange, MHD_HTTP_METHOD_NOT_ALLOWED,
                        asks ? "this route takes POST" : "this route takes GET");
  if (asks)
    return serve_ask(server, exchange, &sent->body);
  if (!*route)
    return serve_redirect(exchange, server->guard.home);
  return send_asset(exchange, MHD_HTTP_OK, route[1] ? route + 1 : "index.html");
}

static enum MHD_Result begin(void **state, serve_server *server, serve_exchange exchange,
                             const char *method, const char *path) {
  upload *sent = *state = calloc(1, sizeof *sent);
  if (!sent)
    return MHD_NO;
  sent->is_trusted = !objection(server, exchange) && serve_after_token(&server->guard, path);
  const char *promised = serve_header(exchange, "Content-Length");
  if (!promised || strtoull(promised, NULL, 10) <= MOST_DRAINED)
    return MHD_YES;
  sent->received = MOST_DRAINED;
  return answer(server, exchange, method, path, sent);
}

static enum MHD_Result receive(upload *sent, const char *part, size_t length) {
  sent->received += length;
  if (sent->is_trusted && sent->received <= MOST_BODY)
    return serve_buffer_add(&sent->body, part, length) ? MHD_YES : MHD_NO;
  return sent->received <= MOST_DRAINED ? MHD_YES : MHD_NO;
}

// It is called after the headers, for each part of the body, and after the body.
enum MHD_Result serve_route(void *context, struct MHD_Connection *connection, const char *path,
                            const char *method, const char *version, const char *part,
                            size_t *part_length, void **state) {
  (void)version;
  serve_server *server = context;
  serve_exchange exchange = {&server->http, connection};
  size_t length = *part_length;
  *part_length = 0;
  if (!*state)
    return begin(state, server, exchange, method, path);
  return length ? receive(*state, part, length) : answer(server, exchange, method, path, *state);
}

void serve_forget_request(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode reason) {
  (void)context, (void)connection, (void)reason;
  upload *sent = *state;
  if (sent)
    free(sent->body.bytes);
  free(sent);
  *state = NULL;
}
