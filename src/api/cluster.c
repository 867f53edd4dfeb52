// A question is a command, then its options and the files that rank 0 has read for it.
#include "api/cluster.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "api/options.h"
#include "base/workers.h"
#include "cluster/cluster.h"

enum { ITEM_SWITCH, ITEM_OPTION, ITEM_FILE };

static bool is_among(const char *name, const char *const *names) {
  while (*names && strcmp(*names, name) != 0)
    names++;
  return *names != NULL;
}

static bool is_spread(const char *command) {
  return is_among(command, (const char *[]){"find", "crack", "odds", NULL});
}

static bool is_for_rank_0(const char *option) {
  return is_among(option, (const char *[]){"journal", "o", "explain", NULL});
}

static bool refuse_file(void *context, const char *path) {
  (void)context, (void)path;
  return false;
}

static bool proceed(void *query, const ur_work *work) {
  (void)work;
  return ur_member_poll(((ur_query *)query)->member);
}

static void warn(void *query, const ur_diag *warning) {
  ur_member_warn(((ur_query *)query)->member, warning);
}

static void read_items(ur_query *query, ur_reader *in) {
  bool has_threads = false;
  while (in->left && !in->is_bad) {
    uint64_t item = ur_get_up_to(in, ITEM_FILE);
    size_t length;
    const char *name = ur_get_text(in), *value = ur_get_bytes(&length, in);
    if (item == ITEM_FILE)
      ur_query_add_file(query, name, value, length);
    else
      ur_query_set(query, name, item == ITEM_OPTION ? value : NULL);
    has_threads |= item == ITEM_OPTION && strcmp(name, "threads") == 0;
  }
  char threads[16];
  snprintf(threads, sizeof threads, "%u", ur_member_threads(query->member));
  if (!has_threads)
    ur_query_set(query, "threads", threads);
}

static ur_status ask_for_member(ur_query *query, ur_reader question, ur_diag *diag) {
  char command[16];
  snprintf(command, sizeof command, "%s", ur_get_text(&question));
  read_items(query, &question);
  if (question.is_bad || !is_spread(command))
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "it got a damaged question");
  ur_status status = ur_query_ask(query, command);
  *diag = query->diag;
  return status;
}

static ur_status take_job(ur_member *member, ur_reader question, ur_diag *diag) {
  ur_query *query = ur_query_new();
  if (!query)
    return ur_fail_memory(diag);
  query->member = member;
  query->host.proceed = proceed;
  query->host.warn = warn;
  ur_query_on_file(query, refuse_file, NULL);
  ur_status status = ask_for_member(query, question, diag);
  ur_query_free(query);
  return status;
}

ur_status ur_cluster_work(const ur_transport *transport) {
  return ur_member_run(transport, take_job);
}

void ur_query_set_cluster(ur_query *query, ur_cluster *cluster) {
  query->cluster = cluster && cluster->transport.size > 1 ? cluster : NULL;
}

// Rank 0 plans as one machine would: for all its cores, or for the threads or device it is given.
static double power_of(ur_query *query) {
  const ur_transport *transport = &query->cluster->transport;
  uint64_t threads = 0;
  if (ur_has(query, "device") && strcasecmp(ur_text_of(query, "device"), "cpu") != 0)
    return transport->size;
  if (ur_option_count(&threads, query, "threads", 1, UR_MAX_WORKERS) != UR_OK || threads == 0)
    return fmax(1, (double)transport->all_threads / ur_core_count());
  return fmax(1, fmin(transport->size, (double)transport->all_threads / (double)threads));
}

static void add_item(ur_buf *out, unsigned item, const char *name, const char *value,
                     size_t length) {
  ur_put_number(out, item);
  ur_put_text(out, name);
  ur_put_bytes(out, value, length);
}

void ur_question_start(ur_query *query, const char *command) {
  ur_cluster *cluster = query->cluster;
  if (!cluster)
    return;
  ur_buf_free(&cluster->question);
  ur_buf_free(&cluster->warnings);
  cluster->question = cluster->warnings = (ur_buf){0};
  if (!is_spread(command))
    return;
  cluster->take_job = take_job;
  cluster->power = power_of(query);
  ur_put_text(&cluster->question, command);
  for (size_t i = 0; i < query->settings.count; i++) {
    const char *name = query->settings.items[i].option->name;
    const char *value = query->settings.items[i].value;
    if (!is_for_rank_0(name))
      add_item(&cluster->question, value ? ITEM_OPTION : ITEM_SWITCH, name, value,
               value ? strlen(value) : 0);
  }
}

void ur_question_add_file(ur_query *query, const char *path, const char *bytes, size_t length) {
  if (query->cluster && query->cluster->question.length)
    add_item(&query->cluster->question, ITEM_FILE, path, bytes, length);
}

void ur_question_note_warning(ur_query *query, const ur_diag *warning) {
  if (query->cluster)
    ur_buf_printf(&query->cluster->warnings, "%s\n", warning->message);
}
