import java.lang.ref.WeakReference;

/** Objects that the program lets go of must be collected, even in the interpreter. */
public class Releases {
    static WeakReference<Object> latest;

    static Object make() { Object made = new Object(); latest = new WeakReference<>(made); return made; }
    static Object first(Object one, Object other) { return one; }

    static boolean isCollected(Object object) {
        object = null;
        System.gc();
        return latest.get() == null;
    }

    static boolean passedOn(Object object) { return isCollected(first(object, object = null)); }
    static boolean chosen(Object object) { return isCollected(object == null ? null : first(object, object = null)); }

    static boolean copied(Object object) {
        Object copy = object;
        Thread.yield();
        object = null;
        copy.hashCode();
        copy = null;
        return isCollected(null);
    }

    static boolean inLoop() {
        for (int round = 0; ; round++) {
            if (round == 2) return isCollected(null);
            Object object = make(), copy = object;
            Thread.yield();
            object = null;
            copy.hashCode();
            copy = null;
        }
    }

    public static void main(String[] arguments) {
        System.out.println(passedOn(make()) + " " + chosen(make()) + " " + copied(make()) + " " + inLoop());
    }
}
