#include <stdlib.h>

void multiply(long n, long *a, long *b, long *c) {
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++) {
      long sum = 0;
      for (long k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}

long program(void) {
  long n = 100, *a = calloc(n * n, 8), *b = calloc(n * n, 8), *c = calloc(n * n, 8);
  for (long i = 0; i < n * n; i++) a[i] = i ^ 5, b[i] = i * i + 1;
  for (long round = 0; round < 50; round++) {
    multiply(n, a, b, c);
    multiply(n, c, b, a);
    a[round] = round;
  }
  return a[1234];
}
