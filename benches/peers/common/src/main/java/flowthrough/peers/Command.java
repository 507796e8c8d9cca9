package flowthrough.peers;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** A subcommand of a harness. */
@FunctionalInterface
public interface Command {
  /** Does the job, and returns the report for standard output. */
  JsonObject run(Arguments arguments) throws IOException;

  /** Runs the command that the first word names, and returns the exit status. */
  static int dispatch(Map<String, Command> commands, String usage, String[] words) {
    PrintStream reports = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    // Whatever a peer prints must not mix with the report.
    System.setOut(System.err);
    try {
      Arguments arguments = new Arguments(List.of(words));
      String name = arguments.operand("the subcommand");
      if (!commands.containsKey(name)) {
        throw new UsageException("unknown subcommand " + name);
      }
      reports.println(commands.get(name).run(arguments));
      return 0;
    } catch (UsageException failure) {
      System.err.print("error: " + failure.getMessage() + "\n" + usage);
      return 2;
    } catch (IOException failure) {
      System.err.println("error: " + failure);
      return 1;
    }
  }
}
