package flowthrough.peers.soot;

import com.google.gson.JsonObject;
import flowthrough.peers.Arguments;
import flowthrough.peers.Counts;
import flowthrough.peers.Input;
import java.io.IOException;
import java.util.List;
import soot.Body;
import soot.SootClass;
import soot.toolkits.graph.ExceptionalUnitGraph;
import soot.toolkits.graph.UnitGraph;
import soot.toolkits.scalar.SimpleLiveLocals;

/** The {@code lift} subcommand: the whole job that an outside timer measures. */
final class Lift {
  private Lift() {}

  static JsonObject run(Arguments arguments) throws IOException {
    boolean analyze = arguments.flag("--analyze");
    List<String> libraries = arguments.libraries();
    try (Input input = arguments.input()) {
      arguments.finish();
      List<SootClass> classes = SootProgram.load(input, libraries).classes();
      return Counts.inParallel(classes, owner -> lift(owner, analyze)).toJson();
    }
  }

  private static Counts lift(SootClass owner, boolean analyze) {
    List<Body> bodies = SootProgram.bodies(owner);
    if (analyze) {
      for (Body body : bodies) {
        UnitGraph graph = new ExceptionalUnitGraph(body);
        new SimpleLiveLocals(graph);
        new ReachingDefinitions(graph);
      }
    }
    return SootProgram.count(owner, bodies);
  }
}
