// Starts and stops the server.
#include "server.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Gives the socket and sets *port to the one that it got, or gives -1 and sets errno.
static int listen_on_loopback(uint16_t *port) {
  int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (listener < 0)
    return -1;
  int on = 1;
  (void)setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  (void)setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on); // Connections inherit it.
  struct sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  if (bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
      getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
    *port = ntohs(address.sin_port);
    return listener;
  }
  int error = errno;
  (void)close(listener);
  errno = error;
  return -1;
}

static int open_port(serve_settings *settings, serve_message *why) {
  int listener = listen_on_loopback(&settings->port);
  if (listener < 0 && errno == EADDRINUSE && settings->may_move) {
    settings->port = 0;
    listener = listen_on_loopback(&settings->port);
  }
  if (listener < 0)
    serve_fail(why, "cannot listen on port %u: %s; --port 0 takes any free port", settings->port,
               strerror(errno));
  return listener;
}

static bool start_daemon(serve_server *server, int listener, serve_message *why) {
  server->daemon = server->http.start_daemon(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
      serve_route, server,                                           //
      MHD_OPTION_LISTEN_SOCKET, listener,                            //
      MHD_OPTION_CONNECTION_LIMIT, (unsigned)SERVE_MOST_CONNECTIONS, //
      MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SERVE_IDLE_SECONDS,   //
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)1 << 17,           //
      MHD_OPTION_NOTIFY_COMPLETED, serve_forget_request, server, MHD_OPTION_END);
  return server->daemon || serve_fail(why, "libmicrohttpd could not start");
}

static bool start(serve_server *server, serve_settings settings, serve_message *why) {
  if (!serve_http_load(&server->http, why) || !serve_folder_make_root(&server->folder, why))
    return false;
  int listener = open_port(&settings, why);
  if (listener < 0)
    return false;
  if (!serve_guard_init(&server->guard, settings.port, why)) {
    (void)close(listener);
    return false;
  }
  (void)snprintf(server->url, sizeof server->url, "http://127.0.0.1:%u%s", settings.port,
                 server->guard.home);
  return start_daemon(server, listener, why);
}

serve_server *serve_start(serve_settings settings, serve_message *why) {
  serve_server *server = calloc(1, sizeof *server);
  if (!server) {
    serve_fail(why, "out of memory");
    return NULL;
  }
  server->job_limit = settings.job_limit;
  (void)sem_init(&server->free_slots, 0, SERVE_MOST_JOBS);
  if (start(server, settings, why))
    return server;
  serve_stop(server);
  return NULL;
}

const char *serve_url(const serve_server *server) { return server->url; }

// Stopping the daemon shuts each connection down, which ends its job as a client's leaving does.
void serve_stop(serve_server *server) {
  if (server->daemon)
    server->http.stop_daemon(server->daemon);
  serve_folder_remove(&server->folder);
  (void)sem_destroy(&server->free_slots);
  free(server);
}
