#pragma once

[[gnu::always_inline]] static inline unsigned long mix(unsigned long x, unsigned long divisor) {
  return x / divisor + 0x123456789abcdef;
}

unsigned long churn(unsigned long rounds, unsigned long divisor);
