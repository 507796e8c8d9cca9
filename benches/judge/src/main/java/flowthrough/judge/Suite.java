package flowthrough.judge;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the JUnit tests of a jar on the class path, class by class in order of name.
 *
 * <p>Usage: {@code Suite JAR PATTERN RESULTS}. It runs the classes whose names end in {@code Test}
 * and contain the pattern, and writes a line for each test: its id, a tab and its result.
 */
public final class Suite implements TestExecutionListener {
    private static final int MINUTES_FOR_EACH = 5;

    private final PrintWriter results;
    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor();
    private Future<?> alarm;

    private Suite(PrintWriter results) {
        this.results = results;
    }

    public static void main(String[] args) throws IOException {
        Logger.getLogger("").setLevel(Level.WARNING);
        List<String> classes = ClassFiles.read(args[0]).keySet().stream()
                .map(ClassFiles::className)
                .filter(name -> name.endsWith("Test") && !name.contains("$") && !name.contains("jmh_generated"))
                .filter(Pattern.compile(args[1]).asPredicate())
                .toList();
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .selectors(classes.stream().map(DiscoverySelectors::selectClass).toList())
                // By default, the order depends on reflection.
                .configurationParameter(
                        "junit.jupiter.testmethod.order.default", "org.junit.jupiter.api.MethodOrderer$MethodName");
        try (PrintWriter results = new PrintWriter(Files.newBufferedWriter(Path.of(args[2])))) {
            LauncherFactory.create().execute(request.build(), new Suite(results));
        }
        // Some tests leave threads running.
        System.exit(0);
    }

    /** JUnit's own time limits only interrupt, which does not end an endless loop. */
    @Override
    public void executionStarted(TestIdentifier test) {
        if (alarm != null) {
            alarm.cancel(false);
        }
        Runnable halt = () -> {
            System.err.println(test.getUniqueId() + " does not end");
            Runtime.getRuntime().halt(1);
        };
        alarm = watchdog.schedule(halt, MINUTES_FOR_EACH, TimeUnit.MINUTES);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.isTest() || result.getThrowable().isPresent()) {
            String thrown = result.getThrowable().map(it -> " with " + it.getClass().getName()).orElse("");
            results.println(test.getUniqueId() + "\t" + result.getStatus() + thrown);
        }
    }
}
