package other;

import java.lang.invoke.MethodHandles;

/** Small methods that use what another package may not. */
public class Other {
    static class Hidden {}

    public static int shared;
    private static int secret;
    static int local;
    protected static int inherited;

    public static int open() { return ++shared; }
    public static int readsPrivate() { return secret; }
    public static int readsPackage() { return local; }
    public static int readsProtected() { return inherited; }
    public static Object namesHidden() { return Hidden.class; }
    public static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
}
