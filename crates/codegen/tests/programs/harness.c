/* Runs each of `programs` in a process of its own, and prints a line for it. It also has the
   helpers that give C the meaning of three-address code. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

long observe(long first, long b, long c, long d, long e, long f, long seventh, long eighth) {
  /* With the frame pointer pushed, the stack is aligned again. */
  if ((long)__builtin_frame_address(0) % 16 != 0) abort();
  printf("%ld:%ld ", first, seventh - eighth);
  return first ^ 1;
}

long *array(long length) {
  long *block = calloc(length + 1, sizeof(long));
  *block = length;
  return block + 1;
}

long *at(long *array, long index) {
  if (index < 0 || index >= array[-1]) exit(1);
  return array + index;
}

long quotient(long a, long b) {
  if (b == 0) exit(1);
  return b == -1 ? -a : a / b;
}

long modulus(long a, long b) {
  if (b == 0) exit(1);
  return b == -1 ? 0 : a % b;
}

long shift_left(long a, long b) { return (unsigned long)a << (b & 63); }
long shift_right(long a, long b) { return a >> (b & 63); }
long shift_logical(long a, long b) { return (unsigned long)a >> (b & 63); }

int run_all(long (**programs)(void)) {
  for (; *programs; programs++) {
    int status;
    fflush(stdout);
    if (fork() == 0) {
      alarm(10);
      printf("%ld", (*programs)());
      exit(0);
    }
    wait(&status);
    puts(!WIFEXITED(status) ? "signal" : WEXITSTATUS(status) ? "stop" : "");
  }
  return 0;
}
