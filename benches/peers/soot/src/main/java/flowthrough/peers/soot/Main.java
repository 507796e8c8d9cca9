package flowthrough.peers.soot;

import flowthrough.peers.Command;
import java.io.IOException;
import java.util.Map;

/** The command line of the Soot harness. */
public final class Main {
  private static final String USAGE =
      """
      usage: export INPUT OUT [--classpath PATH] [--exclude CLASS,...]
             time INPUT [--slow] [--classpath PATH] [--exclude CLASS,...]
             ifds INPUT OUT [--classpath PATH] [--exclude CLASS,...] < EDGES
             time-parser JIMPLE_DIR
             lift INPUT [--analyze] [--classpath PATH] [--exclude CLASS,...]
             call-graph INPUT MAIN OUT [--cha] [--classpath PATH]
             effects INPUT OUT.jsonl [--exclude CLASS,...]
      """;

  private Main() {}

  /** Runs one subcommand. */
  public static void main(String[] words) throws IOException, InterruptedException {
    if (words.length > 0 && words[0].equals("export") && !RepeatableJvm.isCurrent()) {
      System.exit(RepeatableJvm.run(words));
    }
    Map<String, Command> commands =
        Map.of(
            "export", Export::run,
            "time", AnalysisTimes::run,
            "time-parser", ParserTime::run,
            "ifds", HerosTime::run,
            "call-graph", WholeProgram::run,
            "lift", Lift::run,
            "effects", Effects::run);
    System.exit(Command.dispatch(commands, USAGE, words));
  }
}
