// zlib, which is opened only when card data is read.
#ifndef UR_CARDS_DATA_INFLATE_H
#define UR_CARDS_DATA_INFLATE_H

#include <zlib.h>

#include "base/diag.h"
#include "base/loader.h"

// clang-format off
#define UR_ZLIB_FUNCTIONS(X) X(gzdopen) X(gzread) X(gzerror) X(gzclose) X(inflateInit2_) \
  X(inflate) X(inflateEnd) X(crc32)
// clang-format on

typedef struct {
  UR_ZLIB_FUNCTIONS(UR_AS_FUNCTION_POINTER)
} ur_zlib;

static inline ur_status ur_zlib_load(ur_zlib *calls, ur_diag *diag) {
  void *library = ur_open_library(UR_ZLIB_SONAME);
  if (library UR_ZLIB_FUNCTIONS(UR_AS_LOOK_UP))
    return UR_OK;
  return ur_fail_load(diag, UR_ZLIB_SONAME, "card data needs zlib", "install zlib1g-dev");
}

#endif
