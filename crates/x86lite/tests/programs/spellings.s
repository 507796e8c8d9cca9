/* The ways in which people write X86lite.
   It prints two lines and returns 42. */
	.file "spellings.c"
	.section .rodata
.LC0:	.string "%s\t%ld\x21\041 \"#;\\\n"
	.data
	.p2align 3
table:	.quad 1f, .Lthird, puts    # a jump table, and a C function
größe:	.quad -0x10, 0b11, 017, 'a', 0xFFFFFFFFFFFFFFFF
	.text
	.global program
	.type program, @function
program: start: push %rbp; mov %rsp, %rbp
	PUSHQ %RBX; subq $8, %rsp
// That keeps the alignment.
	lea .LC0(%rip), %rdi
	leaq name(%rip), %rsi
	movq größe(%rip), %rdx
	xorq %rax, %rax
	call printf@PLT
	leaq table(%rip), %rbx
	leaq name(%rip), %rdi
	callq *16(%rbx)
	jmp *(%rbx)
1:	movq $3, %rcx ; movq $5, %rax ; salq %cl, %rax
1:	decq %rcx ; jnz 1b
	setz %cl
	shl %rcx
	jmpq *8( %rbx )
.Lthird:
	add %rcx, %rax
	movq -8(%rbp), %rbx
	movq %rbp, %rsp
	pop %rbp
	ret
name:	.asciz "naïve"
	.section .note.GNU-stack,"",@progbits
