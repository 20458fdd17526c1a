#include "mix.h"

unsigned long churn(unsigned long rounds, unsigned long divisor) {
  unsigned long x = 1;
  for (unsigned long i = 0; i < rounds; ++i) {
    x = mix(mix(mix(x, divisor), divisor), divisor);
  }
  return x;
}
