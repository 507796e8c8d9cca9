/** An object outlives the failed initialiser of its class. */
public class Escape {
    static Broken escaped;

    static class Broken {
        static { escaped = new Broken(); if (escaped != null) throw new IllegalStateException(); }
        static int one() { return 1; }
        int call() { return one(); }
    }

    public static void main(String[] arguments) {
        try { new Broken(); } catch (ExceptionInInitializerError expected) {}
        try { System.out.println(escaped.call()); } catch (NoClassDefFoundError e) { System.out.println("refused"); }
    }
}
