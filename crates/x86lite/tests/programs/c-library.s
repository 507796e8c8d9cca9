# Calls most of the C functions that the simulator has.
	.data
format:	.asciz "[%5d|%-5d|%05ld|%+d|% d|%.3d|%u|%#x|%#o|%X|%hhd|%c|%6s|%-6.2s|%*d|%%|%p|%.0d]\n"
word:	.asciz "word"
number:	.asciz " -123x"
	.text
	.globl program
program:
	pushq %rbp; movq %rsp, %rbp
	pushq %rbx; pushq %r12
	leaq format(%rip), %rdi
	movq $42, %rsi; movq $-42, %rdx; movq $-7, %rcx; movq $7, %r8; movq $7, %r9
	leaq word(%rip), %rax
	pushq $0; pushq $0; pushq $0; pushq $9; pushq $-4; pushq %rax; pushq %rax
	pushq $'z'; pushq $255; pushq $0xabc; pushq $8; pushq $255; pushq $-1; pushq $5
	xorq %rax, %rax
	callq printf
	addq $112, %rsp
	movq %rax, %r12

	movq $2, %rdi; movq $8, %rsi; callq calloc
	movq %rax, %rbx
	movq %rax, %rdi; movq $'-', %rsi; movq $10, %rdx; callq memset
	movq %rbx, %rdi; leaq word(%rip), %rsi; movq $4, %rdx; callq memcpy
	movq %rbx, %rdi; callq puts
	movq %rbx, %rdi; callq strlen
	addq %rax, %r12
	movq %rbx, %rdi; leaq word(%rip), %rsi; callq strcmp
	shlq $32, %rax; cmpq $0, %rax; movq $0, %rax; setg %al
	addq %rax, %r12
	movq %rbx, %rdi; callq free
	movq $-1, %rdi; callq malloc
	addq %rax, %r12
	leaq number(%rip), %rdi; callq atol
	movq %rax, %rdi; callq labs
	addq %rax, %r12
	movq $10, %rdi; callq putchar

	movq %r12, %rax
	popq %r12; popq %rbx; popq %rbp
	retq
