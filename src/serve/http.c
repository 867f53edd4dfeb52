#include "http.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "documents.h"

#define AS_LOOK_UP(name) &&(*(void **)&out->name = dlsym(library, "MHD_" #name))

// CodeMirror writes style elements, hence the inline styles.
static const char *const fixed_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
     "img-src 'self' data: blob:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; "
     "form-action 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

static const char *const media_types[][2] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
};

bool serve_http_load(serve_http *out, serve_message *why) {
  void *library = dlopen(UR_MICROHTTPD_SONAME, RTLD_LAZY | RTLD_LOCAL);
  if (library SERVE_HTTP_FUNCTIONS(AS_LOOK_UP))
    return true;
  return serve_fail(why, "serve needs libmicrohttpd: %s", dlerror());
}

const char *serve_header(serve_exchange exchange, const char *name) {
  return exchange.http->lookup_connection_value(exchange.connection, MHD_HEADER_KIND, name);
}

enum MHD_Result serve_reply(serve_exchange exchange, unsigned status, const char *type,
                            struct MHD_Response *response) {
  if (!response)
    return MHD_NO;
  const serve_http *http = exchange.http;
  enum MHD_Result result = http->add_response_header(response, "Content-Type", type);
  for (size_t i = 0; result && i < sizeof fixed_headers / sizeof fixed_headers[0]; i++)
    result = http->add_response_header(response, fixed_headers[i][0], fixed_headers[i][1]);
  if (result)
    result = http->queue_response(exchange.connection, status, response);
  http->destroy_response(response);
  return result;
}

static const char *media_type(const char *name) {
  const char *ending = strrchr(name, '.');
  for (size_t i = 0; ending && i < sizeof media_types / sizeof media_types[0]; i++)
    if (strcmp(ending, media_types[i][0]) == 0)
      return media_types[i][1];
  return "application/octet-stream";
}

enum MHD_Result serve_reply_asset(serve_exchange exchange, unsigned status,
                                  const serve_asset *asset) {
  return serve_reply(exchange, status, media_type(asset->name),
                     exchange.http->create_response_from_buffer((size_t)(asset->end - asset->start),
                                                                (void *)asset->start,
                                                                MHD_RESPMEM_PERSISTENT));
}

enum MHD_Result serve_redirect(serve_exchange exchange, const char *path) {
  struct MHD_Response *response =
      exchange.http->create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT);
  if (response)
    (void)exchange.http->add_response_header(response, "Location", path);
  return serve_reply(exchange, MHD_HTTP_FOUND, "text/plain", response);
}

static const char *error_kind(unsigned status) {
  if (status == MHD_HTTP_CONTENT_TOO_LARGE || status == MHD_HTTP_TOO_MANY_REQUESTS)
    return "limit";
  if (status == MHD_HTTP_FORBIDDEN)
    return "forbidden";
  return status >= MHD_HTTP_INTERNAL_SERVER_ERROR ? "system" : "input";
}

enum MHD_Result serve_refuse(serve_exchange exchange, unsigned status, const char *message) {
  char *text = serve_refusal_text(error_kind(status), message);
  if (!text)
    return MHD_NO;
  struct MHD_Response *response =
      exchange.http->create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_COPY);
  free(text);
  return serve_reply(exchange, status, "application/json", response);
}
