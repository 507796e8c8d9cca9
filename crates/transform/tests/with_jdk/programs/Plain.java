package app;

import java.util.ArrayList;

/** Uses nothing that Java 1.2 lacks. With an argument, it passes `null`. */
public class Plain {
    static Object check(Object wanted) {
        Object list = new ArrayList();
        return list.toString().length() > 0 ? wanted : list;
    }

    public static void main(String[] arguments) {
        check("text");
        System.out.println("done");
        check(arguments.length > 0 ? null : "text");
    }
}
