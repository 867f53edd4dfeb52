// `unroll serve`: starts the workbench, says where it is, and waits for a signal.
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../serve/serve.h"
#include "cli.h"

static ur_status refuse(const char *message, const char *hint, bool json) {
  if (json)
    cli_json_failure("system", message);
  cli_print_error(&(ur_diagnostic){.message = message, .hint = hint, .file = "", .excerpt = ""});
  return UR_ERR_SYSTEM;
}

#ifdef UR_WORKBENCH

static void warn_of_no_browser(void) {
  cli_print_warning(&(ur_diagnostic){.message = "xdg-open could not open a browser",
                                     .hint = "open the address yourself",
                                     .file = "",
                                     .excerpt = ""});
}

// xdg-open may last as long as the browser does.
static void *await_opener(void *opener) {
  int status = 0;
  if (waitpid(*(pid_t *)opener, &status, 0) > 0 && status != 0)
    warn_of_no_browser();
  return NULL;
}

// The browser gets a session of its own, so that Ctrl-C spares it, and none of our streams.
static bool start_opener(pid_t *out, const char *url) {
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_t actions;
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_init(&actions);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  char *arguments[] = {"xdg-open", (char *)url, NULL};
  int error = posix_spawnp(out, arguments[0], &actions, &attributes, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return !error;
}

static void open_browser(const char *url) {
  static pid_t opener; // The thread outlives this call.
  pthread_t waiter;
  if (!start_opener(&opener, url))
    warn_of_no_browser();
  else if (pthread_create(&waiter, NULL, await_opener, &opener) == 0)
    pthread_detach(waiter);
}

// Under nohup a hang-up stays ignored.
static sigset_t block_stop_signals(void) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hang_up;
  if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
    sigaddset(&signals, SIGHUP);
  sigset_t blocked = signals;
  sigaddset(&blocked, SIGPIPE); // Dying of it would leave the temporary folder behind.
  pthread_sigmask(SIG_BLOCK, &blocked, NULL);
  return signals;
}

static bool announce(const char *url, bool json) {
  if (json)
    printf("{\"version\":\"%s\",\"url\":\"%s\"}\n", ur_version(), url);
  else
    puts(url);
  if (fflush(stdout) != 0)
    return false;
  if (isatty(STDERR_FILENO))
    fputs("The workbench is at that address. Ctrl-C stops it.\n", stderr);
  return true;
}

ur_status cli_serve(const ur_node *settings, bool json) {
  sigset_t stop_signals = block_stop_signals();
  signal(SIGCHLD, SIG_DFL); // If it came ignored, how a job ended would be lost.
  serve_message why;
  serve_server *server =
      serve_start((serve_settings){.port = (uint16_t)cli_number(settings, "port"),
                                   .may_move = cli_holds(settings, "any_port"),
                                   .job_limit = cli_number(settings, "timeout")},
                  &why);
  if (!server)
    return refuse(why.text, "", json);
  int received = 0;
  if (announce(serve_url(server), json)) {
    if (cli_holds(settings, "open"))
      open_browser(serve_url(server));
    sigwait(&stop_signals, &received);
  }
  serve_stop(server);
  return received == SIGINT ? UR_ERR_CANCELLED : UR_OK;
}

bool cli_serve_job(int *code, const char *argument) {
  if (strcmp(argument, SERVE_JOB_ARGUMENT) != 0)
    return false;
  *code = serve_run_job();
  return true;
}

#else

ur_status cli_serve(const ur_node *settings, bool json) {
  (void)settings;
  return refuse("this unroll was built without the workbench",
                "install npm and libmicrohttpd, and build with -DUNROLL_WORKBENCH=ON", json);
}

bool cli_serve_job(int *code, const char *argument) {
  (void)argument;
  *code = 0;
  return false;
}

#endif
