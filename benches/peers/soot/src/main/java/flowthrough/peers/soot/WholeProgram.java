package flowthrough.peers.soot;

import com.google.gson.JsonObject;
import flowthrough.peers.Arguments;
import flowthrough.peers.Input;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import soot.PackManager;
import soot.Scene;
import soot.SootMethod;
import soot.jimple.toolkits.callgraph.CallGraph;
import soot.jimple.toolkits.callgraph.Edge;
import soot.options.Options;

/** The {@code call-graph} subcommand: Spark or CHA from a main class, with all of the JDK. */
final class WholeProgram {
  private WholeProgram() {}

  static JsonObject run(Arguments arguments) throws IOException {
    boolean isCha = arguments.flag("--cha");
    List<String> libraries = arguments.libraries();
    try (Input input = arguments.input()) {
      String main = arguments.operand("MAIN");
      Path out = Path.of(arguments.operand("OUT"));
      arguments.finish();

      SootProgram.configure(input, libraries);
      Options options = Options.v();
      options.set_whole_program(true);
      options.set_main_class(main);
      options.classes().add(main);
      // Spark's defaults: no contexts, the call graph on the fly, and simulated natives.
      options.setPhaseOption(isCha ? "cg.cha" : "cg.spark", "enabled:true");
      Scene.v().loadNecessaryClasses();
      PackManager.v().getPack("cg").apply();

      CallGraph graph = Scene.v().getCallGraph();
      JsonObject report = new JsonObject();
      report.addProperty("methods", writeTree(graph, out));
      report.addProperty("edges", graph.size());
      return report;
    }
  }

  /** Writes each reachable method with its nearest caller, breadth first, and counts them. */
  private static int writeTree(CallGraph graph, Path out) throws IOException {
    Set<SootMethod> seen = new HashSet<>();
    Queue<SootMethod> pending = new ArrayDeque<>();
    try (Writer writer = Files.newBufferedWriter(out)) {
      for (SootMethod entry : Scene.v().getEntryPoints()) {
        if (seen.add(entry)) {
          pending.add(entry);
          writer.write(entry.getSignature() + "\tENTRY\t\n");
        }
      }
      while (!pending.isEmpty()) {
        SootMethod caller = pending.remove();
        for (Iterator<Edge> edges = graph.edgesOutOf(caller); edges.hasNext(); ) {
          Edge edge = edges.next();
          if (seen.add(edge.tgt())) {
            pending.add(edge.tgt());
            writer.write(
                edge.tgt().getSignature() + "\t" + edge.kind() + "\t" + caller.getSignature() + "\n");
          }
        }
      }
    }
    return seen.size();
  }
}
