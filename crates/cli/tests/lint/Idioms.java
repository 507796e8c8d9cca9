package p;

import java.io.Reader;
import java.io.StringReader;
import java.util.List;

/**
 * A line that ends in the name of a rule breaks it, and no other line breaks any. After an edit:
 * javac -g -d classes Idioms.java, with Java 21 or later, keeping Idioms and Idioms$Debugged.
 */
class Idioms {
    record Point(int x, int y) {}

    int faults(String text, int[] values, int n) {
        if (text == null) return text.length(); // null-dereference
        if (n == 0) return 7 / n; // division-by-zero
        if (n == 1) return values[values.length]; // index-out-of-bounds
        if (text != null) n++; // constant-condition
        if ((n & 0xff) < 0) n++; // constant-condition
        int size = text.length(); // dead-store
        size = 5; // dead-store
        size = n;
        return size;
    }

    void copiesOfFinally(List<String> list) {
        boolean done = false;
        String first = null;
        int step = 1;
        try {
            first = list.get(0);
            done = true;
        } finally {
            if (!done) list.clear();
            if (first != null) list.add(first);
            if (step > 0) list.remove(0); // constant-condition
            step = list.size();
        }
        list.remove(step);
    }

    int resources(Reader given) throws Exception {
        try (Reader made = new StringReader(""); Reader other = given) {
            return made.read() + other.read();
        }
    }

    void assertions(String text) {
        int length = text.length();
        assert text != null && length >= Integer.MIN_VALUE : text == null ? "none" : text;
        if (text == null) throw new Error(); // constant-condition
    }

    int switches(String text, Thread.State state) {
        switch (text) {
            case "Aa", "BB": return 1;
            default:
        }
        return switch (state) {
            case NEW -> 2;
            default -> 3;
        };
    }

    int patterns(Object object) {
        if (object instanceof String text) return 1;
        if (object instanceof Point(int x, int y)) return x;
        return switch (object) {
            case Integer number when number > 0 -> 2;
            case Point(int x, var y) -> y;
            case Long number -> 3;
            default -> 4;
        };
    }

    int bindings(List<Integer> list, String[] names) {
        int count = 0;
        for (Integer boxed : list) count++;
        for (int unboxed : list) count++;
        for (String name : names) count++;
        for (int none : new int[0]) count++;
        try {
            list.clear();
        } catch (RuntimeException error) {
            count++;
        }
        synchronized (this) {
            return count;
        }
    }

    String constants(int n) {
        final int limit = 10;
        final String prefix = "n";
        int habit = 0;
        habit = n;
        int unusedOnPurpose = hashCode();
        return prefix + (habit + limit);
    }

    static class Debugged {
        static final boolean DEBUG = false;

        void run() {
            long start = System.nanoTime();
            if (DEBUG) System.out.println(start);
        }
    }
}
