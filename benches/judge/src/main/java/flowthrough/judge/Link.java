package flowthrough.judge;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.objectweb.asm.ClassReader;

/**
 * Links classes, which verifies them, without initialising them.
 *
 * <p>Usage: {@code Link modules MODULE=SOURCE...} for modules that the JVM has from those sources,
 * or {@code Link path SOURCE LIBRARY...}. Prints a line for each class, with tabs between its name,
 * its bytes of code and its error, if any.
 */
public final class Link {
    private static final PrintWriter OUT = new PrintWriter(System.out);

    private Link() {}

    public static void main(String[] args) throws IOException {
        String[] sources = Arrays.copyOfRange(args, 1, args.length);
        if (args[0].equals("modules")) {
            for (String source : sources) {
                String[] parts = source.split("=", 2);
                linkModule(ModuleLayer.boot().findModule(parts[0]).orElseThrow(), parts[1]);
            }
        } else {
            linkPath(sources);
        }
        OUT.flush();
    }

    private static void linkModule(Module module, String source) throws IOException {
        for (Map.Entry<String, byte[]> file : ClassFiles.read(source).entrySet()) {
            try (InputStream found = module.getResourceAsStream(file.getKey())) {
                if (found == null || !Arrays.equals(found.readAllBytes(), file.getValue())) {
                    throw new IOException(module + " does not have " + file.getKey() + " from " + source);
                }
            }
            link(file, module.getClassLoader());
        }
    }

    private static void linkPath(String[] sources) throws IOException {
        URL[] path = new URL[sources.length];
        for (int i = 0; i < path.length; i++) {
            path[i] = Path.of(sources[i]).toUri().toURL();
        }
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            for (Map.Entry<String, byte[]> file : ClassFiles.read(sources[0]).entrySet()) {
                link(file, loader);
            }
        }
    }

    private static void link(Map.Entry<String, byte[]> file, ClassLoader loader) {
        String name = ClassFiles.className(file.getKey());
        String error = "";
        try {
            // HotSpot links a class before it reflects on its members.
            Class.forName(name, false, loader).getConstructors();
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            error = describe(e);
        }
        OUT.println(name + "\t" + codeLength(new ClassReader(file.getValue())) + "\t" + error);
    }

    /** An error on one line, without the verifier's dumps. */
    static String describe(Throwable error) {
        return error.toString().split("Current Frame:|Bytecode:")[0].replaceAll("\\s+", " ");
    }

    /** The sum of {@code code_length} over the Code attributes (JVMS 4.1 and 4.7.3). */
    private static int codeLength(ClassReader reader) {
        char[] buffer = new char[reader.getMaxStringLength()];
        int at = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
        int total = 0;
        for (int fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++) {
            int members = reader.readUnsignedShort(at);
            at += 2;
            for (; members > 0; members--) {
                int attributes = reader.readUnsignedShort(at + 6);
                at += 8;
                for (; attributes > 0; attributes--) {
                    total += reader.readUTF8(at, buffer).equals("Code") ? reader.readInt(at + 10) : 0;
                    at += 6 + reader.readInt(at + 2);
                }
            }
        }
        return total;
    }
}
