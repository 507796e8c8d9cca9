#include <stdlib.h>

long primes(long n, long *is_composite) {
  long count = 0;
  for (long i = 0; i < n; i++) is_composite[i] = 0;
  for (long i = 2; i < n; i++) {
    if (!is_composite[i]) {
      count++;
      for (long j = i * i; j < n; j += i) is_composite[j] = 1;
    }
  }
  return count;
}

long program(void) {
  long *marks = calloc(30000, sizeof(long)), sum = 0;
  for (long round = 0; round < 1500; round++) sum += primes(30000 - round, marks);
  return sum;
}
