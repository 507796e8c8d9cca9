import java.nio.file.*;

/** Runs the one class file that its first argument names, in a loader that knows no other. */
public class Isolate extends ClassLoader {
    Isolate() {
        super(null);
    }

    public static void main(String[] arguments) throws Exception {
        byte[] bytes = Files.readAllBytes(Path.of(arguments[0]));
        Object rest = java.util.Arrays.copyOfRange(arguments, 1, arguments.length);
        new Isolate().defineClass(null, bytes, 0, bytes.length).getMethod("main", String[].class).invoke(null, rest);
    }
}
