long fibonacci(long n) {
  if (n < 2) return n;
  return fibonacci(n - 1) + fibonacci(n - 2);
}

long program(void) { return fibonacci(38); }
