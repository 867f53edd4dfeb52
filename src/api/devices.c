// The command "devices", and the option that picks one of them.
#include "api/devices.h"

#include <ctype.h>
#include <strings.h>

#include "sweep/offload/offload.h"
#include "sweep/opencl/device.h"

static void add_device(ur_node *list, const ur_device *device) {
  static const char *const kinds[] = {
      [UR_DEVICE_GPU] = "gpu", [UR_DEVICE_ACCELERATOR] = "accelerator", [UR_DEVICE_CPU] = "cpu"};
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_count(node, "number", device->number);
  ur_add_string(node, "name", device->name);
  ur_add_string(node, "kind", kinds[device->kind]);
  ur_add_string(node, "platform", device->platform);
  ur_add_count(node, "compute_units", device->compute_units);
  ur_add_count(node, "megahertz", device->megahertz);
  ur_add_count(node, "memory_megabytes", device->memory_bytes >> 20);
  ur_node *floats = ur_add_node(node, "floats", UR_NODE_OBJECT);
  ur_add_bool(floats, "double", device->has_doubles);
  ur_add_bool(floats, "denormals", device->has_float_denormals);
  ur_add_bool(floats, "divide", device->rounds_float_divide);
  ur_add_string(node, "unusable", device->unusable);
}

// Having none is an answer, so the reason is only a warning.
ur_status ur_answer_devices(ur_query *query) {
  ur_device *devices;
  size_t count;
  ur_diag why = {0};
  ur_status status = ur_devices_list(&devices, &count, &why);
  if (status == UR_ERR_MEMORY)
    return ur_fail_memory(&query->diag);
  if (status == UR_OK && count == 0)
    status = ur_fail_no_device(&why);
  if (status != UR_OK)
    ur_host_warn(&query->host, &why);
  ur_node *list = ur_add_node(query->answer, "devices", UR_NODE_LIST);
  for (size_t i = 0; i < count; i++)
    add_device(list, &devices[i]);
  free(devices);
  return UR_OK;
}

static ur_status open_named(ur_query *query, const char *name) {
  if (strcasecmp(name, "cpu") == 0)
    return UR_OK;
  uint64_t number = UR_BEST_GPU;
  if (isdigit((unsigned char)*name)) {
    UR_TRY(ur_option_count(&number, query, "device", 0, UINT32_MAX));
  } else if (strcasecmp(name, "gpu") != 0) {
    ur_diag_set(&query->diag, UR_NOWHERE, "--device is '%s', but must be gpu, cpu or a number",
                name);
    ur_diag_hint(&query->diag, "'unroll devices' gives the numbers");
    return UR_ERR_INPUT;
  }
  UR_TRY(ur_option_excludes(query, "live", "device"));
  return ur_offload_new(&query->offload, number, &query->host, &query->diag);
}

ur_status ur_with_device(ur_query *query, ur_status (*answer)(ur_query *query)) {
  if (!ur_has(query, "device"))
    return answer(query);
  UR_TRY(open_named(query, ur_text_of(query, "device")));
  ur_status status = answer(query);
  ur_offload *offload = query->offload;
  bool was_used = offload && ur_offload_was_used(offload);
  if (offload)
    status = ur_offload_outcome(offload, status, &query->diag);
  if (offload && !was_used && !query->member && (status == UR_OK || status == UR_NO))
    ur_offload_pass_over(offload);
  ur_add_string(query->answer, "device", was_used ? ur_offload_name(offload) : NULL);
  ur_offload_free(offload);
  query->offload = NULL;
  return status;
}
