// Two phases on the main thread, and a second thread that works through both.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

static atomic_bool finished;

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}

static unsigned long parse(unsigned long x) {
  for (int i = 0; i < 200000; i++) {
    x = (x * 31 + i) % (1000003 + (x & 7));
  }
  return x;
}

static unsigned long render(unsigned long x) {
  for (int i = 0; i < 200000; i++) {
    x = (x * 17 + i) % (999983 + (x & 3));
  }
  return x;
}

static unsigned long checksum(unsigned long x) {
  for (int i = 0; i < 200000; i++) {
    x = (x * 13 + i) % (65521 + (x & 1));
  }
  return x;
}

static void* work(void* result) {
  pthread_setname_np(pthread_self(), "worker");
  while (!finished) {
    for (double end = now() + 0.02; now() < end;) *(unsigned long*)result += checksum(1);
    nanosleep(&(struct timespec){0, 60000000}, NULL);
  }
  return NULL;
}

int main(void) {
  unsigned long sum = 0, other = 0;
  pthread_t worker;
  pthread_create(&worker, NULL, work, &other);
  for (double end = now() + 1; now() < end;) sum += parse(sum);
  for (double end = now() + 1; now() < end;) sum += render(sum);
  finished = 1;
  pthread_join(worker, NULL);
  printf("%lu\n", sum + other);
}
