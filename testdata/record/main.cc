#include <cstdio>
#include <cstdlib>

#include "mix.h"

unsigned long rounds, result;

[[gnu::noinline]] void work() { result = churn(rounds, result + 3); }

int main(int argc, char** argv) {
  rounds = argc > 1 ? std::atol(argv[1]) : 20000000;
  work();
  // A second caller, since pprof takes one that all samples share for a signal handler's frame.
  std::printf("%lu\n", churn(rounds / 3, argc + 2) + result);
}
