package flowthrough.judge;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs random programs from the class path, and prints a line for each: its trace or its error.
 *
 * <p>Usage: {@code Traces CLASS...}. It halts at a program that does not end.
 */
public final class Traces {
    private static final int SECONDS_FOR_EACH = 20;

    private Traces() {}

    public static void main(String[] args) throws InterruptedException {
        ExecutorService worker = Executors.newSingleThreadExecutor();
        for (String name : args) {
            try {
                System.out.println(worker.submit(() -> run(name)).get(SECONDS_FOR_EACH, TimeUnit.SECONDS));
            } catch (ExecutionException e) {
                Throwable cause = e.getCause();
                System.out.println(Link.describe(cause.getCause() == null ? cause : cause.getCause()));
            } catch (TimeoutException e) {
                System.err.println("it does not end");
                Runtime.getRuntime().halt(1);
            }
        }
        worker.shutdown();
    }

    private static Object run(String name) throws ReflectiveOperationException {
        Class<?> program = Class.forName(name);
        // Linked now, as the program might catch a VerifyError or never use the class.
        for (Class<?> member : program.getNestMembers()) {
            member.getConstructors();
        }
        return program.getMethod("run").invoke(null);
    }
}
