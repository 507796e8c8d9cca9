/** Compiled with {@code javac --release 17 -g}. Each method shows one rule of lifting. */
public class Typed {
    interface Named { String name(); }
    interface Sized { int size(); }
    static abstract class Box implements Named, Sized {}
    static abstract class Bag implements Sized, Named {}

    long wide;

    static void take(boolean z, byte b, char c, short s, int i) {}

    static void constants() {
        boolean z = true;
        byte b = 1;
        char c = 1;
        short s = 1;
        int i = 1;
        take(z, b, c, s, i);
    }

    static int widths(int which, byte b, char c, short s, boolean[] bits, byte[] bytes) {
        int byteOrShort = which == 0 ? b : s;
        int byteOrChar = which == 1 ? b : c;
        int charOrConstant = which == 2 ? c : 300;
        boolean bit = bits[0] ^ which > 2;
        byte element = bytes[0];
        int masked = element & 1;
        return bit ? byteOrShort + byteOrChar : charOrConstant + masked;
    }

    static int joins(boolean first, Box box, Bag bag, Box[] boxes, Bag[] bags) {
        Named named = first ? box : bag;
        Sized sized = first ? box : bag;
        Object any = first ? box : bag;
        Sized[] array = first ? boxes : bags;
        Sized element = array[0];
        Box optional = first ? box : null;
        return named.name().length() + sized.size() + any.hashCode() + element.size() + optional.size();
    }

    static int reuse(int n) {
        { String text = "s" + n; n = text.length(); }
        { long big = n; n = (int) (big >> 1); }
        return n;
    }

    static Object reopen(Object stream) {
        try {
            stream = reopen(stream);
            return reopen(stream);
        } catch (ArithmeticException | NullPointerException e) {
            return stream;
        }
    }

    static Object linked() {
        try {
            return Box.class;
        } catch (LinkageError e) {
            return java.util.List.of(Bag.class, linked(), Box.class);
        }
    }

    long stacked(int[] cells, int i) {
        synchronized (this) {
            cells[i++] = i++;
        }
        switch (i) {
            case 1: case 2: case 3: return wide++;
            default: break;
        }
        switch (i) {
            case -100: return new long[2][i].length;
            case 100: return cells.clone().length;
            default: return -wide;
        }
    }
}
