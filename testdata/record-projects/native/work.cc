#include <cstdio>
#include <cstdlib>
#include <string>

#include <sys/wait.h>
#include <unistd.h>

volatile unsigned long divisor = 3, result;

[[gnu::noinline]] void churn(long rounds) {
  unsigned long x = 1, d = divisor;
  for (long i = 0; i < rounds; ++i) {
    x = ((x / d + (1UL << 60)) / d + (1UL << 60)) / d + (1UL << 60);  // hot
  }
  result = x;
}

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: work ROUNDS plain|fork|crash|forever\n", stderr);
    return 2;
  }
  const long rounds = std::atol(argv[1]);
  const std::string mode = argv[2];
  churn(rounds);
  if (mode == "fork") fork() == 0 ? churn(2 * rounds) : void(wait(nullptr));
  if (mode == "crash") *reinterpret_cast<volatile int*>(divisor) = 1;
  while (mode == "forever") {
    std::puts("working");
    std::fflush(stdout);
    churn(rounds);
  }
}
