package library;

/** What inserted code calls. */
public class Probe {
    public static long hits;
    public static boolean armed;

    public static void say(String text) {
        System.out.println(text);
    }

    public static void show(Object value) {
        System.out.println(value);
    }

    public static void hit() {
        hits++;
    }

    public static void explode() {
        if (armed) throw new UnsupportedOperationException("probe");
    }

    public static int twice(int n) {
        return 2 * n;
    }
}
