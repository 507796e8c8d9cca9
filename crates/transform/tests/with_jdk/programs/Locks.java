/** Monitors that the JIT compilers must still be able to pair. */
public class Locks {
    static int count;

    static void literal() { synchronized ("lock") { count++; } }
    static void named() { String lock = "lock"; synchronized (lock) { synchronized (Locks.class) { count++; } } }
    static void tested(Object lock) { if (lock == "lock") synchronized (lock) { count++; } }

    public static void main(String[] arguments) {
        literal();
        named();
        tested("lock");
        System.out.println(count);
    }
}
