import java.util.*;

/** The source, the sink and the sanitizer of the programs, and what runs those. */
class Marker {
    private static final Set<Integer> LINES = Collections.synchronizedSet(new TreeSet<>());

    static String source() { return "MARKED"; }

    interface Input { String read(String name); }

    static class Form implements Input { public String read(String name) { return "MARKED"; } }

    static class Database { void run(String name, Object query) { note(query); } }

    static String escape(String text) { return text.toLowerCase().replace("marked", "?"); }

    static void sink(Object value) { note(value); }

    private static void note(Object value) {
        if (!Arrays.deepToString(new Object[] {value}).toUpperCase().contains("MARKED")) return;
        for (StackTraceElement caller : new Throwable().getStackTrace()) {
            if (caller.getModuleName() == null && !caller.getClassName().startsWith("Marker")) {
                LINES.add(caller.getLineNumber());
                return;
            }
        }
    }

    /** Runs each program in a class, and prints its name and the lines at which the sink got the mark. */
    public static void main(String[] arguments) throws Exception {
        for (Class<?> program : Class.forName(arguments[0]).getDeclaredClasses()) {
            for (var method : program.getDeclaredMethods()) {
                if (!method.getName().equals("main")) continue;
                LINES.clear();
                method.invoke(null, (Object) arguments);
                System.out.println(program.getName() + " " + LINES.toString().replaceAll("[^0-9 ]", ""));
            }
        }
    }
}
