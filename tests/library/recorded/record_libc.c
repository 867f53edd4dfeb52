// Prints the calls of musl.txt or drand48.txt, with what the C library gives for them.
#define _XOPEN_SOURCE 700
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A double holds each result exactly.
#define SHOW(call)                                                                                 \
  do {                                                                                             \
    printf("%s =>", #call);                                                                        \
    for (int turn = 0; turn < 6; turn++)                                                           \
      printf(" %.17g", (double)(call));                                                            \
    printf("\n");                                                                                  \
  } while (0)

static void record_rand(void) {
  static const unsigned seeds[] = {0, 1, 20240229, INT_MAX, INT_MAX + 1u, UINT_MAX};
  for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
    srand(seeds[i]);
    printf("srand(%u) => void\n", seeds[i]);
    SHOW(rand());
  }
}

static void show_family(void) {
  static unsigned short own[3] = {65535, 0, 40000};
  SHOW(drand48());
  SHOW(erand48(own));
  SHOW(lrand48());
  SHOW(nrand48(own));
  SHOW(mrand48());
  SHOW(jrand48(own));
}

// glibc's seed48 and srand48 undo lcong48, as POSIX asks. musl's do not, so lcong48 comes last.
static void record_drand48(void) {
  static const long seeds[] = {0, 1, -1, 20240229, 4294967296, LONG_MAX};
  unsigned short start[3] = {1, 65535, 32768}, custom[7] = {9, 8, 7, 60005, 5, 65535, 54321};
  printf("declare u16 own[3] = {65535, 0, 40000}, start[3] = {1, 65535, 32768};\n");
  printf("declare u16 custom[7] = {9, 8, 7, 60005, 5, 65535, 54321};\n");
  for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
    srand48(seeds[i]);
    printf("srand48(%ld) => void\n", seeds[i]);
    show_family();
  }
  seed48(start);
  printf("seed48(start) => void\n");
  show_family();
  lcong48(custom);
  printf("lcong48(custom) => void\n");
  show_family();
#ifdef __GLIBC__
  srand48(1);
  printf("# musl-gcc gives the same up to here.\nsrand48(1) => void\n");
  show_family();
#endif
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  int is_musl = strcmp(argv[1], "musl") == 0;
  printf("# %s record_libc.c -o record && ./record %s '%s' > %s.txt\n",
         is_musl ? "musl-gcc" : "gcc", argv[1], argv[2], argv[1]);
  printf("declare use %s;\n", argv[1]);
  if (is_musl)
    record_rand();
  else
    record_drand48();
  return 0;
}
