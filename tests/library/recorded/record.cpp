// Prints the calls of mt19937.txt, minstd.txt or glibc.txt, with what the libraries give for them.
#include <cstdio>
#include <cstdlib>
#include <gnu/libc-version.h>
#include <random>
#include <string>

static const unsigned seeds[] = {0, 1, 5489, 127773, 2147483647, 2147483648, 4294967295};

template <typename Call> static void show(const char *expression, int times, Call call) {
  std::printf("%s =>", expression);
  for (int i = 0; i < times; i++)
    std::printf(" %lld", static_cast<long long>(call()));
  std::printf("\n");
}

static void mersenne_twister() {
  for (unsigned seed : seeds) {
    std::mt19937 generator(seed);
    std::printf("seed(%u) => void\n", seed);
    // Each run after the first crosses the end of a block.
    for (int gap : {614, 618, 9978, 0}) {
      show("next()", 6, [&] { return generator(); });
      generator.discard(gap);
      if (gap)
        std::printf("discard(%d) => void\n", gap);
    }
  }
}

template <typename Engine> static void lehmer(const char *rand0) {
  std::printf("set rand0 %s\n", rand0);
  for (unsigned long seed : {0ul, 1ul, 20240229ul, 2147483646ul, 2147483647ul, 1ul << 32, ~0ul}) {
    Engine generator(seed);
    std::printf("seed(%luul) => void\n", seed);
    show("next()", 6, [&] { return generator(); });
    generator.discard(9993);
    std::printf("discard(9993) => void\n");
    show("next()", 2, [&] { return generator(); });
  }
}

static void glibc() {
  for (unsigned seed : seeds) {
    std::srand(seed);
    std::printf("srand(%u) => void\n", seed);
    show("rand()", 8, std::rand);
    for (int i = 0; i < 1000; i++)
      std::rand();
    std::printf("discard(1000) => void\n");
    show("random()", 4, random);
    srandom(~seed);
    std::printf("srandom(%u) => void\n", ~seed);
    show("random()", 4, random);
  }
}

int main(int argc, char **argv) {
  std::string model = argc == 2 ? argv[1] : "";
  if (model != "mt19937" && model != "minstd" && model != "glibc")
    return 2;
  std::printf("# g++ record.cpp -o record && ./record %s > %s.txt\n", argv[1], argv[1]);
  std::printf("# libstdc++ %d, glibc %s\n", _GLIBCXX_RELEASE, gnu_get_libc_version());
  std::printf("declare use %s;\n", argv[1]);
  std::printf("declare void discard(int count) { while (count-- > 0) step(); }\n");
  if (model == "glibc") {
    glibc();
  } else if (model == "minstd") {
    lehmer<std::minstd_rand>("false");
    lehmer<std::minstd_rand0>("true");
  } else {
    mersenne_twister();
  }
}
