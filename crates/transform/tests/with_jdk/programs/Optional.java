import library.Plugin;

/** Its library is absent, which only matters if verifying this class loads one that needs it. */
public class Optional {
    static class Adapter extends Plugin { int size; }
    static class Wide extends Adapter {}
    static class Bridge { static Adapter widen(Wide wide) { return wide; } }

    static int bridged(Wide wide) { return Bridge.widen(wide).size; }
    static Plugin hidden(Plugin.Special special) { return (Plugin) (Object) special; }

    public static void main(String[] arguments) { System.out.println("linked"); }
}
