# Loads 99 through the bare label, which links only with -no-pie.
	.data
answer:	.quad 99
	.text
	.globl program
program:
	movq answer, %rax
	retq
