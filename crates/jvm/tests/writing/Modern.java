import java.lang.annotation.*;
import java.util.*;

/** Prints what reflection sees of the attributes that javac writes. */
public class Modern {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.METHOD, ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
    @interface Note {
        String value() default "none";
    }

    sealed interface Shape permits Point, Line {}

    record Point(@Note("x") int x, List<@Note String> names) implements Shape {}

    record Line() implements Shape {}

    private static int secret = 7;

    @Note("method")
    static <T extends Comparable<T>> Object use(@Note final List<T> items, Object any) throws Exception {
        @Note("local") Map<String, T> seen = new @Note("new") HashMap<>();
        try {
            items.forEach(item -> seen.put("" + item + secret, item));
            return any instanceof @Note("test") String ? (@Note("cast") String) any : seen;
        } catch (@Note("catch") IllegalStateException | ArithmeticException e) {
            return e;
        }
    }

    public static void main(String[] args) throws Exception {
        Object inner = new Object() {
            @Override public String toString() { return "" + secret; }
        };
        System.out.println(inner + " " + inner.getClass().getEnclosingMethod() + use(List.of(1), 2));
        System.out.println(new Point(1, List.of()) + Arrays.toString(Shape.class.getPermittedSubclasses()));
        System.out.println(Arrays.toString(Modern.class.getNestMembers()) + Point.class.getDeclaringClass());
        for (var component : Point.class.getRecordComponents()) {
            System.out.println(component.getAnnotatedType() + Arrays.toString(component.getAnnotations()));
        }
        var method = Modern.class.getDeclaredMethod("use", List.class, Object.class);
        System.out.println(method.toGenericString() + Arrays.toString(method.getAnnotations()));
        System.out.println(Arrays.toString(method.getParameters()) + Arrays.deepToString(method.getParameterAnnotations()));
        System.out.println(new Throwable().getStackTrace()[0]);
    }
}
