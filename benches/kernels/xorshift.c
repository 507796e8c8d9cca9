long program(void) {
  unsigned long x = 88172645463325252;
  long sum = 0;
  for (long i = 0; i < 100000000; i++) {
    x = x ^ (x << 13);
    x = x ^ (x >> 7);
    x = x ^ (x << 17);
    sum += x & 255;
  }
  return sum;
}
