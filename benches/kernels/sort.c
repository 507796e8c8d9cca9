#include <stdlib.h>

void sort(long n, long *a) {
  for (long i = 1; i < n; i++) {
    long item = a[i], j = i;
    for (; j > 0 && a[j - 1] > item; j--) a[j] = a[j - 1];
    a[j] = item;
  }
}

long program(void) {
  long n = 20000, *a = calloc(n, sizeof(long)), x = 1;
  for (long i = 0; i < n; i++) {
    x = x * 6364136223846793005 + 1442695040888963407;
    a[i] = x >> 40;
  }
  sort(n, a);
  return a[n >> 1];
}
