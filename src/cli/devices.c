// `unroll devices`.
#include "cli.h"

static const char *yes_or_no(const ur_node *floats, const char *key) {
  return cli_holds(floats, key) ? "yes" : "no";
}

static void print_device(const ur_node *device) {
  const ur_node *floats = ur_node_get(device, "floats");
  int indent = printf("%s  ", cli_text(device, "number"));
  printf("%s\n", cli_text(device, "name"));
  printf("%*s%s, on %s: %s compute units at %s MHz, %s MB\n", indent, "", cli_text(device, "kind"),
         cli_text(device, "platform"), cli_text(device, "compute_units"),
         cli_text(device, "megahertz"), cli_text(device, "memory_megabytes"));
  printf("%*sdoubles: %s; denormal floats: %s; exact float division: %s\n", indent, "",
         yes_or_no(floats, "double"), yes_or_no(floats, "denormals"), yes_or_no(floats, "divide"));
  if (ur_node_kind_of(ur_node_get(device, "unusable")) == UR_NODE_STRING)
    printf("%*scannot be used: %s\n", indent, "", cli_text(device, "unusable"));
}

static void print_answer(const ur_node *answer) {
  const ur_node *devices = ur_node_get(answer, "devices");
  for (size_t i = 0; i < ur_node_count(devices); i++)
    print_device(ur_node_at(devices, i));
}

const cli_view cli_devices = {"devices", NULL, print_answer};
