#include <stdio.h>

long program(void);

int main(void) { printf("%ld\n", program()); }
