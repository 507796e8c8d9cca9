# Absolute addresses in the places where they are hardest to rewrite. It returns 1136.
	.data
quads:	.quad 10, 20, 30
code:	.quad double, back
cell:	.quad 0
stack:	.quad 0
	.text
double:	addq %rax, %rax; retq
# It returns its answer in the flags.
is_small:
	cmpq $100, %rax; movq quads(%rdi), %rdx; retq
	.globl program
program:
	movq $8, %rdi; xorq %rsi, %rsi
	movq $1000, -128(%rsp)
	movq $quads, cell
	movq $quads, -8(%rsp)
	movq -128(%rsp), %r8
	movq -8(%rsp), %rax
	cmpq $quads, %rax; jne wrong
	subq cell, %rax
	pushq quads(%rdi); popq quads(%rsi)
	addq quads, %rax
	subq $8, %rsp; callq *code(%rsi); addq $8, %rsp
	pushq $double; popq %rcx; callq *%rcx
	callq is_small; jge wrong
	addq %rdx, %rax
	movq %rsp, stack(%rsi); pushq %rax; movq stack(%rsi), %rsp
	movq $0x8000000000000000, %rcx; addq %rcx, %rcx
	sete quads(%rdi); jge wrong; jne wrong
	leaq quads(%rdi), %rcx
	addq (%rcx), %rax; addq 8(%rcx), %rax
	jmp *code(%rdi)
wrong:	movq $-1, %rax; retq
back:	addq %r8, %rax; addq $5, %rax; retq
