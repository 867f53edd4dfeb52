#include "cluster/cluster.h"

#include <stdlib.h>

ur_cluster *ur_cluster_new(const ur_transport *transport) {
  ur_cluster *cluster = calloc(1, sizeof *cluster);
  if (cluster)
    cluster->transport = *transport;
  return cluster;
}

// Late reports are read too, since a member cannot end while a message of its own is under way.
static void await_farewells(const ur_transport *transport, unsigned awaited) {
  for (unsigned naps = 0; awaited;) {
    ur_message message;
    ur_status status = transport->receive(transport->context, &message);
    if (status == UR_NO) {
      ur_nap(&naps);
      continue;
    }
    if (status != UR_OK)
      return;
    ur_reader in = {message.bytes, message.length, false};
    awaited -= ur_get_number(&in) == UR_MESSAGE_FAREWELL;
  }
}

void ur_cluster_free(ur_cluster *cluster) {
  if (!cluster)
    return;
  unsigned dismissed = 0;
  for (unsigned rank = 1; rank < cluster->transport.size; rank++) {
    ur_buf message = ur_message_start(UR_MESSAGE_DISMISSAL, cluster->job);
    dismissed += ur_message_send(&message, &cluster->transport, rank) == UR_OK;
  }
  await_farewells(&cluster->transport, dismissed);
  ur_buf_free(&cluster->question);
  ur_buf_free(&cluster->warnings);
  free(cluster);
}
