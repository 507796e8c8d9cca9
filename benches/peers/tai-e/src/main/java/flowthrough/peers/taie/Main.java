package flowthrough.peers.taie;

import flowthrough.peers.Command;
import java.util.Map;

/** The command line of the Tai-e harness. */
public final class Main {
  private static final String USAGE =
      "usage: lift INPUT [--analyze] [--classpath PATH] [--exclude CLASS,...]\n";

  private Main() {}

  /** Runs one subcommand. */
  public static void main(String[] words) {
    System.exit(Command.dispatch(Map.of("lift", Lift::run), USAGE, words));
  }
}
