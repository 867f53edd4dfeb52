#include "relay.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "documents.h"

enum { BLOCK_BYTES = 1 << 16, LONGEST_LINE_MB = 256 };

bool serve_has_left(int client) {
  return poll(&(struct pollfd){.fd = client, .events = POLLRDHUP}, 1, 0) > 0;
}

// Ends the job, and puts an answer in place of any half of a line that it has left.
static bool give_up(serve_relay *relay, const char *kind, const char *message, const char *hint) {
  serve_process_end(&relay->process);
  char *line = serve_failure_text(kind, message, hint);
  relay->pending.length = 0;
  relay->has_answer = line && serve_buffer_add(&relay->pending, line, strlen(line)) &&
                      serve_buffer_add(&relay->pending, "\n", 1);
  relay->whole = relay->pending.length;
  free(line);
  return relay->has_answer;
}

static bool report_death(serve_relay *relay) {
  int status = serve_process_end(&relay->process);
  serve_message why;
  if (WIFSIGNALED(status))
    serve_fail(&why, "the job was ended by signal %d (%s)", WTERMSIG(status),
               strsignal(WTERMSIG(status)));
  else
    serve_fail(&why, "the job ended with exit code %d and no answer", WEXITSTATUS(status));
  return give_up(relay, "system", why.text, "it may have run out of memory");
}

static bool report_lateness(serve_relay *relay) {
  serve_message why;
  serve_fail(&why, "gave up after %g s, the workbench's limit on a job", relay->limit);
  return give_up(relay, "limit", why.text,
                 "run it from the command line, or give 'unroll serve' a longer --timeout");
}

static bool report_size(serve_relay *relay) {
  serve_message why;
  serve_fail(&why, "the answer is over %d MB, the workbench's limit", LONGEST_LINE_MB);
  return give_up(relay, "limit", why.text, "ask for less, or run it from the command line");
}

// The last `added` bytes are the only ones that can hold a line's end.
static void find_whole_lines(serve_relay *relay, size_t added) {
  const char *start = relay->pending.bytes;
  const char *end = memrchr(start + relay->pending.length - added, '\n', added);
  if (!end)
    return;
  const char *before = memrchr(start, '\n', (size_t)(end - start));
  relay->whole = (size_t)(end + 1 - start);
  relay->has_answer =
      strncmp(before ? before + 1 : start, SERVE_ANSWER_START, strlen(SERVE_ANSWER_START)) == 0;
}

static bool take_output(serve_relay *relay) {
  serve_buffer *pending = &relay->pending;
  if (pending->length > (size_t)LONGEST_LINE_MB << 20 ||
      !serve_buffer_reserve(pending, BLOCK_BYTES))
    return report_size(relay);
  ssize_t got = read(relay->process.output, pending->bytes + pending->length, BLOCK_BYTES);
  if (got <= 0)
    return report_death(relay);
  pending->length += (size_t)got;
  find_whole_lines(relay, (size_t)got);
  return true;
}

static bool wait_for_output(serve_relay *relay) {
  double left = relay->started_at + relay->limit - serve_now();
  if (left <= 0)
    return report_lateness(relay);
  struct pollfd watched[] = {{.fd = relay->client, .events = POLLRDHUP},
                             {.fd = relay->process.output, .events = POLLIN}};
  if (poll(watched, 2, (int)(left * 1000) + 1) <= 0)
    return true;
  return !watched[0].revents && take_output(relay);
}

static void drop_sent_lines(serve_relay *relay) {
  relay->pending.length -= relay->sent;
  memmove(relay->pending.bytes, relay->pending.bytes + relay->sent, relay->pending.length);
  relay->sent = relay->whole = 0;
}

ssize_t serve_relay_read(serve_relay *relay, char *out, size_t room) {
  if (relay->sent && relay->sent == relay->whole)
    drop_sent_lines(relay);
  while (!relay->whole && !relay->has_answer)
    if (!wait_for_output(relay))
      return -1;
  size_t length = relay->whole - relay->sent < room ? relay->whole - relay->sent : room;
  memcpy(out, relay->pending.bytes + relay->sent, length);
  relay->sent += length;
  return (ssize_t)length;
}

void serve_relay_release(serve_relay *relay) {
  serve_process_end(&relay->process);
  free(relay->pending.bytes);
  relay->pending = (serve_buffer){0};
}
