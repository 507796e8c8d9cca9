/**
 * A method with 30 joins of classes that share five interfaces. A typer that enumerates typings
 * has 5^30 of them to try. Compile it with {@code javac} and lift {@code Joins.run}.
 */
public class Joins {
    interface I0 { default int m0() { return 0; } }
    interface I1 { default int m1() { return 1; } }
    interface I2 { default int m2() { return 2; } }
    interface I3 { default int m3() { return 3; } }
    interface I4 { default int m4() { return 4; } }

    static class A implements I0, I1, I2, I3, I4 {}
    static class B implements I0, I1, I2, I3, I4 {}

    static int run(int bits, A a, B b) {
        I0 x0 = (bits & 1 << 0) == 0 ? a : b;
        I1 x1 = (bits & 1 << 1) == 0 ? a : b;
        I2 x2 = (bits & 1 << 2) == 0 ? a : b;
        I3 x3 = (bits & 1 << 3) == 0 ? a : b;
        I4 x4 = (bits & 1 << 4) == 0 ? a : b;
        I0 x5 = (bits & 1 << 5) == 0 ? a : b;
        I1 x6 = (bits & 1 << 6) == 0 ? a : b;
        I2 x7 = (bits & 1 << 7) == 0 ? a : b;
        I3 x8 = (bits & 1 << 8) == 0 ? a : b;
        I4 x9 = (bits & 1 << 9) == 0 ? a : b;
        I0 x10 = (bits & 1 << 10) == 0 ? a : b;
        I1 x11 = (bits & 1 << 11) == 0 ? a : b;
        I2 x12 = (bits & 1 << 12) == 0 ? a : b;
        I3 x13 = (bits & 1 << 13) == 0 ? a : b;
        I4 x14 = (bits & 1 << 14) == 0 ? a : b;
        I0 x15 = (bits & 1 << 15) == 0 ? a : b;
        I1 x16 = (bits & 1 << 16) == 0 ? a : b;
        I2 x17 = (bits & 1 << 17) == 0 ? a : b;
        I3 x18 = (bits & 1 << 18) == 0 ? a : b;
        I4 x19 = (bits & 1 << 19) == 0 ? a : b;
        I0 x20 = (bits & 1 << 20) == 0 ? a : b;
        I1 x21 = (bits & 1 << 21) == 0 ? a : b;
        I2 x22 = (bits & 1 << 22) == 0 ? a : b;
        I3 x23 = (bits & 1 << 23) == 0 ? a : b;
        I4 x24 = (bits & 1 << 24) == 0 ? a : b;
        I0 x25 = (bits & 1 << 25) == 0 ? a : b;
        I1 x26 = (bits & 1 << 26) == 0 ? a : b;
        I2 x27 = (bits & 1 << 27) == 0 ? a : b;
        I3 x28 = (bits & 1 << 28) == 0 ? a : b;
        I4 x29 = (bits & 1 << 29) == 0 ? a : b;
        return x0.m0() + x1.m1() + x2.m2() + x3.m3() + x4.m4()
            + x5.m0() + x6.m1() + x7.m2() + x8.m3() + x9.m4()
            + x10.m0() + x11.m1() + x12.m2() + x13.m3() + x14.m4()
            + x15.m0() + x16.m1() + x17.m2() + x18.m3() + x19.m4()
            + x20.m0() + x21.m1() + x22.m2() + x23.m3() + x24.m4()
            + x25.m0() + x26.m1() + x27.m2() + x28.m3() + x29.m4();
    }
}
