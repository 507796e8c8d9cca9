import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the code that `count_calls.rs` inserts calls. It prints the counts when the JVM exits. */
public class CallCounts {
    private static final Map<String, Long> COUNTS = new ConcurrentHashMap<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(CallCounts::print, "call counts"));
    }

    public static void count(String callee) {
        COUNTS.merge(callee, 1L, Long::sum);
    }

    private static void print() {
        COUNTS.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
            .forEach(entry -> System.err.printf("%10d %s%n", entry.getValue(), entry.getKey()));
    }
}
