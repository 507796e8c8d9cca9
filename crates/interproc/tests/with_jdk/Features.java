import java.io.Serializable;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

/**
 * Each way in which the JVM or the JDK runs a program's code. A method that calls `ran` prints
 * its own name; one that is called `never` does not run, and points-to analysis can tell.
 */
public class Features {
    static void ran() {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        System.out.println(caller.getClassName() + "." + caller.getMethodName());
    }

    interface Probe { void touch(); }
    static class Copied implements Probe { public void touch() { ran(); } }
    static class Cloned implements Probe { public void touch() { ran(); } }
    static class Grown implements Probe { public void touch() { ran(); } }
    static class Reflected implements Probe { public void touch() { ran(); } }
    static class Mapped implements Probe { public void touch() { ran(); } }
    static class Swapped implements Probe { public void touch() { ran(); } }
    static class Handled implements Probe { public void touch() { ran(); } }
    static class Privileged implements Probe { public void touch() { ran(); } }
    static class Local implements Probe { public void touch() { ran(); } }
    static class Captured implements Probe { public void touch() { ran(); } }
    static class Built implements Probe { public void touch() { ran(); } }
    static class Passed implements Probe { public void touch() { ran(); } }
    static class Stored implements Probe { public void touch() { ran(); } }
    static class Named implements Probe { static { ran(); } public void touch() { ran(); } }
    static class Idle { void never() { ran(); } }

    static class Holder implements Cloneable {
        static Probe shared;
        static final VarHandle SHARED;
        static {
            try {
                SHARED = MethodHandles.lookup().findStaticVarHandle(Holder.class, "shared", Probe.class);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
        public Probe probe;
        Holder copy() throws CloneNotSupportedException { return (Holder) clone(); }
        public static Probe echo(Probe probe) { ran(); return probe; }
        public static Probe echo(Probe probe, int never) { new Idle().never(); return probe; }
        public void fail() { throw new Trouble(); }
    }

    static void references() throws Exception {
        Object[] source = {new Copied()}, target = new Object[1];
        System.arraycopy(source, 0, target, 0, 1);
        ((Probe) target[0]).touch();
        Object[] idle = {new Idle()};
        System.arraycopy(idle, 0, new Object[1], 0, 1);
        if (target[0] instanceof Idle wrong) wrong.never();

        Holder holder = new Holder();
        holder.probe = new Cloned();
        holder.copy().probe.touch();
        Arrays.copyOf(new Grown[] {new Grown()}, 2)[0].touch();
        Object array = Array.newInstance(Reflected.class, 1);
        Array.set(array, 0, new Reflected());
        ((Reflected[]) array)[0].touch();

        Map<String, Mapped> map = new ConcurrentHashMap<>();
        map.put("key", new Mapped());
        map.get("key").touch();
        AtomicReference<Swapped> atomic = new AtomicReference<>();
        atomic.compareAndSet(null, new Swapped());
        atomic.get().touch();
        Holder.SHARED.set(new Handled());
        Holder.shared.touch();
        AccessController.doPrivileged((PrivilegedAction<Privileged>) Privileged::new).touch();
    }

    interface Marker { default void mark() { ran(); } }
    interface Wide<T> { Object take(T value); }
    interface Narrow { String take(String value); }
    interface Both extends Wide<String>, Narrow {}
    static String bridged(String value) { ran(); return value; }
    static long twice(long value) { ran(); return 2 * value; }
    static class Joined { public String toString() { ran(); return ""; } }
    static class Part {
        public String toString() { ran(); return ""; }
        public int hashCode() { ran(); return 0; }
        public boolean equals(Object other) { ran(); return true; }
    }
    record Whole(Part part, int size) {}

    static void dynamic() {
        Probe captured = new Captured();
        Runnable lambda = (Runnable & Marker & Serializable) () -> captured.touch();
        lambda.run();
        ((Marker) lambda).mark();
        Supplier<Built> constructor = Built::new;
        constructor.get().touch();
        Function<Integer, Object> boxing = Features::twice;
        boxing.apply(1).hashCode();
        Wide<String> wide = (Both) Features::bridged;
        wide.take("joined " + new Joined());
        Whole whole = new Whole(new Part(), 1);
        whole.toString();
        whole.hashCode();
        whole.equals(new Whole(new Part(), 1));
    }

    static class Trouble extends RuntimeException {
        void unwrapped() { ran(); }
        void uncaught() { ran(); }
    }
    static class Failure extends RuntimeException { void inInitializer() { ran(); } }
    static class Broken { static int value; static { if (value == 0) throw new Failure(); } }
    enum Gear { LOW { void shift() { ran(); } }; abstract void shift(); }
    static final Class<?> HOLDER = Holder.class;

    static void reflection() throws Exception {
        ((Probe) Class.forName("Features$Named").getDeclaredConstructor().newInstance()).touch();
        ((Probe) HOLDER.getMethod("echo", Probe.class).invoke(null, new Passed())).touch();
        Holder holder = new Holder();
        Holder.class.getField("probe").set(holder, new Stored());
        holder.probe.touch();
        try {
            holder.getClass().getMethod("fail").invoke(holder);
        } catch (InvocationTargetException e) {
            ((Trouble) e.getCause()).unwrapped();
        }
        Gear.class.getEnumConstants()[0].shift();
        try {
            Broken.value++;
        } catch (ExceptionInInitializerError e) {
            ((Failure) e.getCause()).inInitializer();
        }
    }

    static class Worker extends Thread {
        final Probe own = new Local();
        public void run() {
            ((Worker) Thread.currentThread()).own.touch();
            throw new Trouble();
        }
    }
    static void hook() { ran(); }
    static void cleaned() { ran(); DONE.countDown(); }
    static final CountDownLatch DONE = new CountDownLatch(2);
    static class Doomed { protected void finalize() { ran(); DONE.countDown(); } }

    static void threads() throws Exception {
        Thread worker = new Worker();
        worker.setUncaughtExceptionHandler((thread, e) -> ((Trouble) e).uncaught());
        worker.start();
        worker.join();
        Runtime.getRuntime().addShutdownHook(new Thread(Features::hook));
        new Doomed();
        Cleaner.create().register(new Object(), Features::cleaned);
        while (!DONE.await(10, TimeUnit.MILLISECONDS)) System.gc();
    }

    static class Printed { public String toString() { ran(); return "Features$Printed.toString"; } }

    public static void main(String[] arguments) throws Exception {
        references();
        dynamic();
        reflection();
        threads();
        System.out.println(new Printed());
    }
}
