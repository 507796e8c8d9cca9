# 6! by a loop: 720.
	.text
	.globl program
program:
	movq $1, %rax
	movq $6, %rdi
loop:
	cmpq $0, %rdi
	je exit
	imulq %rdi, %rax
	decq %rdi
	jmp loop
exit:
	retq
