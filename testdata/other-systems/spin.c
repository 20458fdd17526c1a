static inline __attribute__((always_inline)) int mix(int x) {
  return x * 1103515245;
}

__attribute__((noinline)) int spin(int seed) {
  return mix(seed) + 1;
}

int start(int count) { return spin(count) ^ 1; }
