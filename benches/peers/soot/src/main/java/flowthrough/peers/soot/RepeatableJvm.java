package flowthrough.peers.soot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the harness again in a JVM whose identity hash codes repeat from run to run.
 *
 * <p>Soot splits and names some locals in the order of a hash set, so its Jimple otherwise varies
 * with the options of the JVM. Only the command line of a JVM can choose its hash codes.
 */
final class RepeatableJvm {
  private static final String MARKER = "flowthrough.peers.repeatable";
  private static final List<String> OPTIONS =
      List.of(
          "-D" + MARKER + "=true",
          "-XX:+UnlockExperimentalVMOptions",
          "-XX:hashCode=3",
          "-XX:+UseParallelGC",
          "-XX:TieredStopAtLevel=1",
          "-Xshare:off");

  private RepeatableJvm() {}

  /** Returns whether this process is such a JVM. */
  static boolean isCurrent() {
    return Boolean.getBoolean(MARKER);
  }

  /** Runs {@link Main} with {@code words}, and returns its exit status. */
  static int run(String[] words) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(words));
    Process child = new ProcessBuilder(command).inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(child::destroy));
    return child.waitFor();
  }
}
