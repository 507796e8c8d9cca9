long program(void) {
  long longest = 0;
  for (long start = 1; start < 500000; start++) {
    long n = start, steps = 0;
    for (; n != 1; steps++) {
      if (n & 1) n = 3 * n + 1;
      else n = n >> 1;
    }
    if (steps > longest) longest = steps;
  }
  return longest;
}
