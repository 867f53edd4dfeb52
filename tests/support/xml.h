// An element's attributes, as Expat lists them.
#ifndef UR_TESTS_XML_H
#define UR_TESTS_XML_H

#include <stdlib.h>
#include <string.h>

// Empty if there is none of that name.
static inline const char *attribute(const char **attributes, const char *name) {
  for (; *attributes; attributes += 2)
    if (strcmp(*attributes, name) == 0)
      return attributes[1];
  return "";
}

static inline double number(const char **attributes, const char *name) {
  return strtod(attribute(attributes, name), NULL);
}

#endif
