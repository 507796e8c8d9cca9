package flowthrough.judge;

import static org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * A rewriter with a planted fault, which shows that the checks can fail.
 *
 * <p>Usage: {@code Spoil FAULT SOURCE JAR}
 */
public final class Spoil {
    private enum Fault {
        NOTHING,
        /** Leaves out the stack map frames. */
        FRAMES,
        /** Takes {@code a >= b} for {@code a > b}. */
        COMPARISONS,
        /** Takes the wrong side for NaN. */
        NAN,
        /** Shifts in the sign for {@code >>>}. */
        SHIFTS,
        /** Skips the handlers of {@code ArithmeticException}. */
        HANDLERS,
    }

    private Spoil() {}

    public static void main(String[] args) throws IOException {
        Fault fault = Fault.valueOf(args[0].toUpperCase(Locale.ROOT));
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Path.of(args[2])))) {
            for (Map.Entry<String, byte[]> file : ClassFiles.read(args[1]).entrySet()) {
                jar.putNextEntry(new ZipEntry(file.getKey()));
                jar.write(spoil(file.getValue(), fault));
            }
        }
    }

    private static byte[] spoil(byte[] bytes, Fault fault) {
        ClassWriter writer = new ClassWriter(0);
        ClassVisitor visitor = new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return new Spoiler(super.visitMethod(access, name, type, generic, thrown), fault);
            }
        };
        new ClassReader(bytes).accept(visitor, fault == Fault.FRAMES ? ClassReader.SKIP_FRAMES : 0);
        return writer.toByteArray();
    }

    private static final class Spoiler extends MethodVisitor {
        private final Fault fault;

        Spoiler(MethodVisitor next, Fault fault) {
            super(ASM9, next);
            this.fault = fault;
        }

        @Override
        public void visitJumpInsn(int opcode, Label target) {
            super.visitJumpInsn(fault == Fault.COMPARISONS && opcode == IF_ICMPGE ? IF_ICMPGT : opcode, target);
        }

        @Override
        public void visitInsn(int opcode) {
            super.visitInsn(switch (opcode) {
                case FCMPG -> fault == Fault.NAN ? FCMPL : opcode;
                case DCMPG -> fault == Fault.NAN ? DCMPL : opcode;
                case IUSHR -> fault == Fault.SHIFTS ? ISHR : opcode;
                default -> opcode;
            });
        }

        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
            if (fault != Fault.HANDLERS || !"java/lang/ArithmeticException".equals(type)) {
                super.visitTryCatchBlock(start, end, handler, type);
            }
        }
    }
}
