# Loads 99 through label(%rip).
	.data
answer:	.quad 99
	.text
	.globl program
program:
	movq answer(%rip), %rax
	retq
