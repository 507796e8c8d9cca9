import java.io.*;

/** Methods for claims to be made about, called by a program that swallows whatever it can. */
public class Facts implements Serializable {
    int field;

    static Object subject(int n, long big, double zero, float nan, int[] array, Object text, Object nothing) {
        return nothing;
    }

    static int sums(int a) {
        int sum = 0;
        while (a < 3) {
            sum += a * 3;
            a++;
            sum -= a * 3;
        }
        return sum;
    }

    static int aliased(Facts one, Facts other) {
        int first = one.field;
        other.field = first + 1;
        return one.field;
    }

    static int partial(int a, boolean early) {
        if (early) System.out.println(a * 2);
        return a * 2;
    }

    static int race(Facts shared) {
        int changes = 0;
        for (int round = 0; round < 1_000_000; round++) {
            if (shared.field != shared.field) changes++;
        }
        return changes;
    }

    static double floats(double x) {
        double zero = -0.0, nan = zero / zero;
        return (x * nan) + (x * nan) + (x * zero) + (x * zero);
    }

    static int hidden(boolean which) {
        // The common superclass of these two cannot be named outside its package.
        Appendable either = which ? new StringBuilder() : new StringBuffer();
        Object shared = which ? new StringBuilder() : new StringBuffer();
        return either.toString().length() + shared.toString().length();
    }

    static synchronized int scan(int[] array) {
        int sum = 0;
        synchronized (array) {
            for (int i = 0; i < array.length; i++) sum += array[i];
        }
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Facts facts = new Facts();
        try {
            subject(7, 1L << 40, -0.0, Float.NaN, new int[3], new IOException(), null);
            System.out.println(sums(1) + aliased(facts, facts) + partial(2, false) + hidden(true));
            System.out.println(floats(2) + " " + scan(new int[] {1, 2, 3}));
        } catch (Throwable swallowed) {
            System.out.println("swallowed " + swallowed);
        }
        if (arguments.length > 0) {
            Thread writer = new Thread(() -> { while (true) facts.field++; });
            writer.setDaemon(true);
            writer.start();
            race(facts);
        }
        System.out.println(ObjectStreamClass.lookup(Facts.class).getSerialVersionUID());
        System.out.println(Facts.class.getDeclaredMethods().length + Facts.class.getDeclaredFields().length);
    }
}
