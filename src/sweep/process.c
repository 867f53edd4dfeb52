#include "sweep/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/list.h"
#include "base/workers.h"

enum { POLL_MILLISECONDS = 10, LIMIT_SECONDS = 120 };

typedef struct {
  pid_t pid;  // Also its process group.
  int output; // A pipe from its stdout and stderr.
  bool output_ended;
  int exit_status;
  char printed[2048]; // The start of its output.
  size_t printed_length;
} child;

// Ours, but with temporary files in the working folder and messages in English. The caller frees
// it.
static const char **child_environment(void) {
  size_t count = 0;
  while (environ && environ[count])
    count++;
  const char **list = calloc(count + 3, sizeof *list);
  if (!list)
    return NULL;
  size_t kept = 0;
  list[kept++] = "TMPDIR=.";
  list[kept++] = "LC_ALL=C";
  for (size_t i = 0; i < count; i++)
    if (strncmp(environ[i], "TMPDIR=", 7) != 0 && strncmp(environ[i], "LC_ALL=", 7) != 0)
      list[kept++] = environ[i];
  return list;
}

// This and the next give 0 or an errno value.
static int spawn_in_own_group(pid_t *out, const char *const *arguments,
                              const posix_spawn_file_actions_t *actions) {
  posix_spawnattr_t attributes;
  if (posix_spawnattr_init(&attributes) != 0)
    return ENOMEM;
  const char **environment = child_environment();
  int error = environment ? posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) : ENOMEM;
  if (!error)
    error = posix_spawn(out, arguments[0], actions, &attributes, (char *const *)arguments,
                        (char *const *)environment);
  free(environment);
  (void)posix_spawnattr_destroy(&attributes);
  return error;
}

static int spawn(pid_t *out, const char *const *arguments, const char *folder, int output) {
  posix_spawn_file_actions_t actions;
  if (posix_spawn_file_actions_init(&actions) != 0)
    return ENOMEM;
  bool failed =
      posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
      posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) ||
      posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) ||
      posix_spawn_file_actions_addchdir_np(&actions, folder);
  int error = failed ? ENOMEM : spawn_in_own_group(out, arguments, &actions);
  (void)posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Waits a moment for output, or for its end. False if neither came.
static bool listen_to(child *c) {
  struct pollfd waiting = {.fd = c->output, .events = POLLIN};
  if (c->output_ended) {
    (void)usleep(200); // It is about to exit.
    return false;
  }
  if (poll(&waiting, 1, POLL_MILLISECONDS) <= 0)
    return false;
  char block[4096];
  ssize_t got = read(c->output, block, sizeof block);
  c->output_ended = got == 0;
  for (ssize_t i = 0; i < got && c->printed_length + 1 < sizeof c->printed; i++)
    c->printed[c->printed_length++] = block[i];
  return got > 0;
}

// A host that reaps all children hides the exit status; a failure then shows as missing code.
static bool has_exited(child *c) { return waitpid(c->pid, &c->exit_status, WNOHANG) != 0; }

static ur_status await(child *c, const char *name, const ur_host *host, ur_diag *diag) {
  double start = ur_seconds();
  while (listen_to(c) || !has_exited(c)) {
    UR_TRY(ur_host_poll(host, (ur_work){.task = "compiling"}, diag));
    if (ur_seconds() - start > LIMIT_SECONDS)
      return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "the C compiler %s did not finish in %d s",
                     name, LIMIT_SECONDS);
  }
  return UR_OK;
}

// The pipe ends with the last of the group, after which none of them can make a file.
static void stop(child *c) {
  (void)kill(-c->pid, SIGKILL);
  while (waitpid(c->pid, NULL, 0) < 0 && errno == EINTR)
    continue;
  for (double start = ur_seconds(); !c->output_ended && ur_seconds() - start < 1;)
    (void)listen_to(c);
}

static ur_status explain_failure(const child *c, const char *name, ur_diag *diag) {
  const char *line = strstr(c->printed, "error");
  line = line ? line : c->printed;
  while (line > c->printed && line[-1] != '\n')
    line--;
  if (*line)
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "the C compiler %s failed: %.*s", name,
                   (int)strcspn(line, "\n"), line);
  bool exited = WIFEXITED(c->exit_status);
  return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "the C compiler %s failed with %s %d", name,
                 exited ? "exit status" : "signal",
                 exited ? WEXITSTATUS(c->exit_status) : WTERMSIG(c->exit_status));
}

static ur_status fail_to_start(const char *name, int error, ur_diag *diag) {
  return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot run the C compiler %s: %s", name,
                 strerror(error));
}

ur_status ur_compiler_run(const char *const *arguments, const char *folder, const ur_host *host,
                          ur_diag *diag) {
  const char *name = arguments[0];
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return fail_to_start(name, errno, diag);
  child c = {.output = ends[0]};
  int error = spawn(&c.pid, arguments, folder, ends[1]);
  (void)close(ends[1]);
  ur_status status = error ? fail_to_start(name, error, diag) : await(&c, name, host, diag);
  if (status != UR_OK && !error)
    stop(&c);
  (void)close(ends[0]);
  return status == UR_OK && c.exit_status != 0 ? explain_failure(&c, name, diag) : status;
}
