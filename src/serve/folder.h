// The server's temporary folder. It holds the sample cards and their index, and within it each job
// runs in an empty folder of its own.
#ifndef UR_SERVE_FOLDER_H
#define UR_SERVE_FOLDER_H

#include <limits.h>

#include "common.h"

typedef struct {
  char path[PATH_MAX]; // Empty when there is no folder.
} serve_folder;

// Both make a folder that only this user can enter. False sets *why.
bool serve_folder_make_root(serve_folder *out, serve_message *why);
bool serve_folder_make_within(serve_folder *out, const serve_folder *parent, serve_message *why);

// With all that it holds.
void serve_folder_remove(serve_folder *folder);

#endif
