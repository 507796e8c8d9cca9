# 6! by recursion: 720. The first call is misaligned, which no code here minds.
	.text
fac:
	subq $8, %rsp
	cmpq $1, %rdi
	jle base
	movq %rdi, (%rsp)
	decq %rdi
	callq fac
	imulq (%rsp), %rax
	addq $8, %rsp
	retq
base:
	movq $1, %rax
	addq $8, %rsp
	retq

	.globl program
program:
	movq $6, %rdi
	callq fac
	retq
