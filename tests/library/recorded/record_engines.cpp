// Prints the calls of pcg32.txt, godot4.txt or taus88.txt, with what pcg-cpp, Boost and GSL give.
#include <boost/random/taus88.hpp>
#include <boost/version.hpp>
#include <gsl/gsl_rng.h>
#include <gsl/gsl_version.h>
#include <iostream>
#include <pcg_random.hpp>
#include <string>

template <typename Call> static void show(const std::string &expression, Call call) {
  std::cout << expression << " =>";
  for (int i = 0; i < 6; i++)
    std::cout << ' ' << call();
  std::cout << '\n';
}

static void pcg_draws(uint64_t seed, pcg32 generator) {
  std::cout << "seed(" << seed << "u) => void\n";
  show("pcg32_random()", [&] { return generator(); });
  for (uint32_t bound : {1u, 6u, 2147483649u})
    show("next(" + std::to_string(bound) + "u)", [&] { return generator(bound); });
}

static void pcg() {
  std::cout << "# pcg-cpp 0.98.1\ndeclare use pcg32;\n";
  for (uint64_t seed : {uint64_t{0}, UINT64_MAX})
    pcg_draws(seed, pcg32(seed));
  for (uint64_t stream : {uint64_t{54}, UINT64_MAX}) {
    std::cout << "set initseq " << stream << "u\n";
    pcg_draws(42, pcg32(42, stream));
  }
}

// Godot 4 takes its bounded draw from PCG.
static void godot4() {
  std::cout << "# pcg-cpp 0.98.1 on Godot's stream, not Godot 4 itself\ndeclare use godot;\n";
  pcg32 generator(42, 1442695040888963407);
  std::cout << "seed(42) => void\n";
  show("randi_range(1, 100)", [&] { return 1 + generator(100); });
  show("randi_range(5, 5)", [] { return 5; });
  show("randi_range(2147483647, -1)", [&] { return int64_t{generator(2147483649u)} - 1; });
  show("randi_range(INT_MIN, INT_MAX)", [&] { return int64_t{generator()} + INT32_MIN; });
}

static void taus() {
  std::cout << "# Boost " BOOST_LIB_VERSION ", GSL " GSL_VERSION "\ndeclare use taus88;\n";
  gsl_rng *gsl = gsl_rng_alloc(gsl_rng_taus);
  for (uint32_t seed : {0u, 1u, 7u, 15u, 341u, 123456u, 4294967295u}) {
    boost::taus88 generator(seed);
    std::cout << "seed(" << seed << "u) => void\n";
    show("next()", [&] { return generator(); });
    gsl_rng_set(gsl, seed);
    std::cout << "gsl_rng_set(" << seed << "u) => void\n";
    show("next()", [&] { return gsl_rng_get(gsl); });
  }
  show("fraction()", [&] { return gsl_rng_uniform(gsl); });
  gsl_rng_free(gsl);
}

int main(int argc, char **argv) {
  std::string model = argc == 2 ? argv[1] : "";
  if (model != "pcg32" && model != "godot4" && model != "taus88")
    return 2;
  std::cout.precision(17);
  std::cout << "# g++ record_engines.cpp -lgsl -o record && ./record " << model << " > " << model
            << ".txt\n";
  model == "pcg32" ? pcg() : model == "godot4" ? godot4() : taus();
}
