import java.util.*;
import library.Probe;
import other.Other;

/** The calls in a method named `gone…` are to be inlined, and those in `kept…` are not. */
public class Calls {
    sealed interface Single permits Only {
        int size();
    }

    record Only(int size) implements Single {}

    sealed interface Pair permits Left, Right {
        int size();
    }

    record Left(int size) implements Pair {}

    record Right(int size) implements Pair {}

    static class Open {
        private int secret = 5;

        int value() { return 1; }
        final int fixed() { return 2; }
        final synchronized int locked() { return secret; }
    }

    static class Noisy {
        static { System.out.println("initialised"); }
        static int one() { return 1; }
    }

    static class Heir extends Noisy {
        static int two() { return 2; }
    }

    static class Curious {
        static final String FIRST_USER = new Throwable().getStackTrace()[1].getMethodName();
    }

    static class Base {
        Base(int n) {}
    }

    static class Derived extends Base {
        Derived(int n) { super(square(n) + guarded(n)); }
    }

    static int square(int n) { return n * n; }
    static int fourth(int n) { return square(square(n)); }
    static int divide(int a, int b) { return a / b; }
    static int guarded(int n) { try { return 6 / n; } catch (ArithmeticException e) { return -1; } }
    static int countDown(int n) { int sum = 0; while (n > 0) sum += n--; return sum; }
    static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
    static String where() { return new Throwable().getStackTrace()[0].getMethodName(); }
    static String firstUser() { return Curious.FIRST_USER; }
    static String indirectly() { return where(); }

    static int goneNested() { return fourth(3); }
    static int goneWithParameterAssigned(int n) { return countDown(n) + n; }
    static int goneWithOwnHandler() { try { return guarded(0); } catch (ArithmeticException e) { return -2; } }
    static int goneWithOurHandler() { int n = 4; try { n = divide(1, 0); } catch (ArithmeticException e) { n++; } return n; }
    static int goneFromAnotherPackage() { return Other.open(); }
    static int goneExact() { Open open = new Open(); return open.value(); }
    static int goneSealed(Single single) { return single == null ? 0 : single.size(); }
    static int goneNestMate(Open open) { return open == null ? 0 : open.fixed(); }

    static int keptOpen(Open open) { return open.value(); }
    static int keptSealed(Pair pair) { return pair.size(); }
    static int keptSynchronized() { return new Open().locked(); }
    static int keptInitialiser() { return Noisy.one(); }
    static int keptInheritedInitialiser() { return Heir.two(); }
    static int keptRecursive() { return factorial(4); }
    static int keptLibrary() { return Probe.twice(4); }
    static int keptPrivate() { return Other.readsPrivate(); }
    static int keptPackage() { return Other.readsPackage(); }
    static int keptProtected() { return Other.readsProtected(); }
    static Object keptHiddenClass() { return Other.namesHidden(); }
    static Object keptCallerSensitive() { return Other.lookup().lookupClass(); }
    static String keptStackWalkInInitialiser() { return firstUser(); }
    static String keptStackWalk() { return indirectly(); }

    static String onNull(Open open) {
        try { return "" + open.fixed(); } catch (NullPointerException e) { return e.getMessage(); }
    }

    static int exactList() { List<String> list = new ArrayList<>(); return list.size(); }
    static int anyList(List<String> list) { return list.size(); }

    public static void main(String[] arguments) {
        Open stranger = new Open() { int value() { return 9; } };
        new Derived(0);
        System.out.println(keptStackWalkInInitialiser());
        System.out.println(List.of(goneNested(), goneWithParameterAssigned(3), goneWithOwnHandler()));
        System.out.println(List.of(goneWithOurHandler(), goneFromAnotherPackage(), goneExact()));
        System.out.println(List.of(goneSealed(new Only(3)), goneNestMate(stranger), keptOpen(stranger)));
        System.out.println(List.of(keptSealed(new Right(4)), keptSynchronized(), keptInheritedInitialiser()));
        System.out.println(List.of(keptInitialiser(), keptRecursive(), keptLibrary(), keptPrivate()));
        System.out.println(List.of(keptPackage(), keptProtected(), keptHiddenClass(), keptCallerSensitive()));
        System.out.println(List.of(keptStackWalk(), onNull(null), onNull(stranger), exactList(), anyList(List.of())));
    }
}
