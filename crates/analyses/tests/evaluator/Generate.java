import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Prints what the JVM computes on edge cases: {@code java Generate.java > jvm.txt}.
 *
 * <p>A line "with ..." lists operands. Each line after it is an operator, its left operand if it has
 * two, and then its result with each of the listed operands. A number starts with the letter of its
 * type; floats are their bits in hexadecimal, and "!" is an exception.
 */
public class Generate {
    static final List<Integer> INTS = List.of(0, 1, -1, 2, 7, -7, 31, 32, 33, 65, 128, 40000,
            16777217, Integer.MAX_VALUE, Integer.MIN_VALUE);
    static final List<Long> LONGS = List.of(0L, 1L, -1L, 7L, -7L, 1L << 31, (1L << 32) + 200,
            (1L << 60) + (1L << 36) + 1, Long.MAX_VALUE, Long.MIN_VALUE);
    static final List<Float> FLOATS = List.of(0f, -0f, 1f, 2f, -5.5f, 0.1f, 16777216f, 3e9f,
            Float.MIN_VALUE, Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY,
            Float.NaN);
    static final List<Double> DOUBLES = List.of(0.0, -0.0, 2.0, -5.5, 0.1, 70000.9, -3e9, 1e300,
            Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN);

    static String show(Object number) {
        if (number instanceof Long it) return "J" + it;
        if (number instanceof Float it) return "F" + Integer.toHexString(Float.floatToIntBits(it));
        if (number instanceof Double it) return "D" + Long.toHexString(Double.doubleToLongBits(it));
        if (number instanceof Boolean it) return it ? "I1" : "I0";
        return "I" + number;
    }

    static <T> void unary(String name, List<T> operands, Function<T, Object> operator) {
        StringBuilder line = new StringBuilder(name);
        for (T operand : operands) {
            try {
                line.append(" " + show(operator.apply(operand)));
            } catch (ArithmeticException e) {
                line.append(" !");
            }
        }
        System.out.println(line);
    }

    static <L, R> void binary(String name, List<L> lefts, List<R> rights, BiFunction<L, R, Object> operator) {
        for (L left : lefts) unary(name + " " + show(left), rights, right -> operator.apply(left, right));
    }

    static <T> void binary(String name, List<T> operands, BiFunction<T, T, Object> operator) {
        binary(name, operands, operands, operator);
    }

    public static void main(String[] args) {
        unary("with", INTS, a -> a);
        unary("neg", INTS, a -> -a);
        unary("(byte)", INTS, a -> (byte) a.intValue());
        unary("(char)", INTS, a -> (int) (char) a.intValue());
        unary("(short)", INTS, a -> (short) a.intValue());
        unary("(int)", INTS, a -> (int) a.intValue());
        unary("(long)", INTS, a -> (long) a.intValue());
        unary("(float)", INTS, a -> (float) a.intValue());
        unary("(double)", INTS, a -> (double) a.intValue());
        binary("+", INTS, (a, b) -> a + b);
        binary("-", INTS, (a, b) -> a - b);
        binary("*", INTS, (a, b) -> a * b);
        binary("/", INTS, (a, b) -> a / b);
        binary("%", INTS, (a, b) -> a % b);
        binary("&", INTS, (a, b) -> a & b);
        binary("|", INTS, (a, b) -> a | b);
        binary("^", INTS, (a, b) -> a ^ b);
        binary("<<", INTS, (a, b) -> a << b);
        binary("<<", LONGS, INTS, (a, b) -> a << b);
        binary(">>", INTS, (a, b) -> a >> b);
        binary(">>", LONGS, INTS, (a, b) -> a >> b);
        binary(">>>", INTS, (a, b) -> a >>> b);
        binary(">>>", LONGS, INTS, (a, b) -> a >>> b);
        binary("==", INTS.subList(0, 3), INTS, (a, b) -> a.intValue() == b);
        binary("!=", INTS.subList(0, 3), INTS, (a, b) -> a.intValue() != b);
        binary("<", INTS.subList(0, 3), INTS, (a, b) -> a.intValue() < b);
        binary("<=", INTS.subList(0, 3), INTS, (a, b) -> a.intValue() <= b);
        binary(">", INTS.subList(0, 3), INTS, (a, b) -> a.intValue() > b);
        binary(">=", INTS.subList(0, 3), INTS, (a, b) -> a.intValue() >= b);

        unary("with", LONGS, a -> a);
        unary("neg", LONGS, a -> -a);
        unary("(byte)", LONGS, a -> (byte) a.longValue());
        unary("(char)", LONGS, a -> (int) (char) a.longValue());
        unary("(short)", LONGS, a -> (short) a.longValue());
        unary("(int)", LONGS, a -> (int) a.longValue());
        unary("(long)", LONGS, a -> (long) a.longValue());
        unary("(float)", LONGS, a -> (float) a.longValue());
        unary("(double)", LONGS, a -> (double) a.longValue());
        binary("+", LONGS, (a, b) -> a + b);
        binary("-", LONGS, (a, b) -> a - b);
        binary("*", LONGS, (a, b) -> a * b);
        binary("/", LONGS, (a, b) -> a / b);
        binary("%", LONGS, (a, b) -> a % b);
        binary("&", LONGS, (a, b) -> a & b);
        binary("|", LONGS, (a, b) -> a | b);
        binary("^", LONGS, (a, b) -> a ^ b);
        binary("cmp", LONGS, (a, b) -> a > b ? 1 : a < b ? -1 : 0);
        binary("<<", LONGS, (a, b) -> a << b);
        binary(">>", LONGS, (a, b) -> a >> b);
        binary(">>>", LONGS, (a, b) -> a >>> b);

        unary("with", FLOATS, a -> a);
        unary("neg", FLOATS, a -> -a);
        unary("(byte)", FLOATS, a -> (byte) a.floatValue());
        unary("(char)", FLOATS, a -> (int) (char) a.floatValue());
        unary("(short)", FLOATS, a -> (short) a.floatValue());
        unary("(int)", FLOATS, a -> (int) a.floatValue());
        unary("(long)", FLOATS, a -> (long) a.floatValue());
        unary("(float)", FLOATS, a -> (float) a.floatValue());
        unary("(double)", FLOATS, a -> (double) a.floatValue());
        binary("+", FLOATS, (a, b) -> a + b);
        binary("-", FLOATS, (a, b) -> a - b);
        binary("*", FLOATS, (a, b) -> a * b);
        binary("/", FLOATS, (a, b) -> a / b);
        binary("%", FLOATS, (a, b) -> a % b);
        binary("cmpl", FLOATS, (a, b) -> a > b ? 1 : a >= b ? 0 : -1);
        binary("cmpg", FLOATS, (a, b) -> a < b ? -1 : a <= b ? 0 : 1);

        unary("with", DOUBLES, a -> a);
        unary("neg", DOUBLES, a -> -a);
        unary("(byte)", DOUBLES, a -> (byte) a.doubleValue());
        unary("(char)", DOUBLES, a -> (int) (char) a.doubleValue());
        unary("(short)", DOUBLES, a -> (short) a.doubleValue());
        unary("(int)", DOUBLES, a -> (int) a.doubleValue());
        unary("(long)", DOUBLES, a -> (long) a.doubleValue());
        unary("(float)", DOUBLES, a -> (float) a.doubleValue());
        unary("(double)", DOUBLES, a -> (double) a.doubleValue());
        binary("+", DOUBLES, (a, b) -> a + b);
        binary("-", DOUBLES, (a, b) -> a - b);
        binary("*", DOUBLES, (a, b) -> a * b);
        binary("/", DOUBLES, (a, b) -> a / b);
        binary("%", DOUBLES, (a, b) -> a % b);
        binary("cmpl", DOUBLES, (a, b) -> a > b ? 1 : a >= b ? 0 : -1);
        binary("cmpg", DOUBLES, (a, b) -> a < b ? -1 : a <= b ? 0 : 1);
    }
}
