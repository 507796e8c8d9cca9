package flowthrough.peers.soot;

import com.google.gson.JsonObject;
import flowthrough.peers.Arguments;
import flowthrough.peers.Counts;
import flowthrough.peers.Input;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import soot.Body;
import soot.Printer;
import soot.SootClass;
import soot.util.EscapedWriter;

/** The {@code export} subcommand: Soot's Jimple, and its facts about the very same bodies. */
final class Export {
  private Export() {}

  static JsonObject run(Arguments arguments) throws IOException {
    List<String> libraries = arguments.libraries();
    try (Input input = arguments.input()) {
      Path out = Path.of(arguments.operand("OUT"));
      arguments.finish();
      Path jimple = Files.createDirectories(out.resolve("jimple"));
      Counts total = Counts.NONE;
      try (Writer facts = Files.newBufferedWriter(out.resolve("facts.jsonl"))) {
        for (SootClass owner : SootProgram.load(input, libraries).classes()) {
          total = total.plus(export(owner, jimple, facts));
        }
      }
      return total.toJson();
    }
  }

  /** Exports a whole class or nothing of it, as Soot prints no class that lacks a body. */
  private static Counts export(SootClass owner, Path jimple, Writer facts) throws IOException {
    List<Body> bodies = SootProgram.bodies(owner);
    Counts counts = SootProgram.count(owner, bodies);
    if (counts.failed() > 0) {
      return new Counts(0, 0, 0, counts.failed());
    }
    print(owner, jimple.resolve(owner.getName() + ".jimple"));
    for (Body body : bodies) {
      facts.write(new MethodFacts(body).toJson() + "\n");
    }
    return counts;
  }

  static void print(SootClass owner, Path file) throws IOException {
    try (PrintWriter writer = new PrintWriter(new EscapedWriter(Files.newBufferedWriter(file)))) {
      Printer.v().printTo(owner, writer);
      if (writer.checkError()) {
        throw new IOException(file + ": cannot be written");
      }
    }
  }
}
