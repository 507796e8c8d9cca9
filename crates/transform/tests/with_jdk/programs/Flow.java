import library.Probe;

/** Constructors, handlers, monitors and branches. The first argument chooses what runs. */
public class Flow {
    static class Base {
        Base(int n) {}
    }

    class Inner extends Base {
        Inner(int n) {
            super(n > 0 ? 6 / (n - 1) : new Base(n < -1 ? 1 : 2).hashCode());
            if (n == 3) throw new IllegalStateException();
        }

        @Override
        public String toString() {
            return "inner of " + Flow.this.getClass().getName();
        }
    }

    static final Object OUTER = new Object(), INNER = new Object();

    static int locked(int n) {
        try {
            synchronized (OUTER) {
                synchronized (INNER) {
                    if (n == 0) return -1;
                    n = Probe.twice(n);
                }
                return 12 / (n - 2);
            }
        } catch (UnsupportedOperationException e) {
            return -2;
        }
    }

    static int choose(int n) {
        if (n > 5) {}
        switch (n) {
            case 1: case 2: return 10;
            case 9: n++;
            default: return n;
        }
    }

    static int divide(int a, int b) {
        try {
            return 6 / a + 6 / b;
        } catch (ArithmeticException e) {
            return -1;
        } finally {
            Probe.hits++;
        }
    }

    static void attempt(java.util.function.IntUnaryOperator action, int... inputs) {
        for (int n : inputs) {
            try {
                Probe.say("= " + action.applyAsInt(n));
            } catch (RuntimeException e) {
                Probe.say("! " + e.getClass().getSimpleName());
            }
        }
    }

    public static void main(String[] arguments) {
        for (String argument : arguments) {
            switch (argument) {
                case "arm" -> Probe.armed = true;
                case "construct" -> attempt(n -> new Flow().new Inner(n) == null ? 0 : n, 0, 1, 3);
                case "lock" -> attempt(Flow::locked, 0, 1, 2);
                case "choose" -> attempt(Flow::choose, 1, 2, 9);
                case "divide" -> attempt(n -> divide(n & 1, n & 2), 1, 2, 3);
                default -> throw new IllegalArgumentException(argument);
            }
        }
        if (Thread.holdsLock(OUTER) || Thread.holdsLock(INNER)) Probe.say("a lock is held");
    }
}
