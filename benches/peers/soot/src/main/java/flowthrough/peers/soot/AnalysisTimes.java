package flowthrough.peers.soot;

import com.google.gson.JsonObject;
import flowthrough.peers.Arguments;
import flowthrough.peers.Counts;
import flowthrough.peers.Input;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import soot.Body;
import soot.Local;
import soot.SootClass;
import soot.SootMethod;
import soot.Unit;
import soot.ValueBox;
import soot.jimple.NaiveSideEffectTester;
import soot.jimple.toolkits.annotation.nullcheck.NullnessAnalysis;
import soot.jimple.toolkits.scalar.FastAvailableExpressionsAnalysis;
import soot.shimple.Shimple;
import soot.toolkits.graph.ExceptionalUnitGraph;
import soot.toolkits.graph.MHGDominatorsFinder;
import soot.toolkits.graph.UnitGraph;
import soot.toolkits.scalar.SimpleLiveLocals;
import soot.toolkits.scalar.SimpleLocalDefs;
import soot.toolkits.scalar.SimpleLocalUses;

/** The {@code time} subcommand: Soot's analyses over prebuilt bodies and graphs, warm. */
final class AnalysisTimes {
  private final List<UnitGraph> graphs;
  private final JsonObject milliseconds = new JsonObject();
  private final JsonObject factsRead = new JsonObject();

  /** The latest result, kept so that the compiler cannot drop its computation. */
  private Object result;

  private AnalysisTimes(List<Body> bodies) {
    graphs = bodies.stream().<UnitGraph>map(ExceptionalUnitGraph::new).toList();
  }

  static JsonObject run(Arguments arguments) throws IOException {
    boolean slow = arguments.flag("--slow");
    List<String> libraries = arguments.libraries();
    try (Input input = arguments.input()) {
      arguments.finish();
      Counts counts = Counts.NONE;
      List<Body> bodies = new ArrayList<>();
      for (SootClass owner : SootProgram.load(input, libraries).classes()) {
        List<Body> built = SootProgram.bodies(owner);
        bodies.addAll(built);
        counts = counts.plus(SootProgram.count(owner, built));
      }
      AnalysisTimes times = new AnalysisTimes(bodies);
      times.timeBasics();
      if (slow) {
        times.timeSlow();
      }
      JsonObject report = counts.toJson();
      report.add("milliseconds", times.milliseconds);
      report.add("facts_read", times.factsRead);
      return report;
    }
  }

  private void timeBasics() {
    solve("exceptional_cfg", graph -> new ExceptionalUnitGraph(graph.getBody()));
    solve("live_variables", SimpleLiveLocals::new);
    read("live_variables_read", AnalysisTimes::readLiveVariables);
    solve("live_variables_bit_set", LiveVariables::new);
    solve("reaching_definitions", ReachingDefinitions::new);
    read("reaching_definitions_read", AnalysisTimes::readReachingDefinitions);
    solve("together", AnalysisTimes::solveTogether);
    read("together_read", AnalysisTimes::readTogether);
    solve("local_definitions", SimpleLocalDefs::new);
    read("local_definitions_read", AnalysisTimes::readLocalDefinitions);
    solve("local_uses", graph -> new SimpleLocalUses(graph, new SimpleLocalDefs(graph)));
  }

  private void timeSlow() {
    solve("nullness", NullnessAnalysis::new);
    solve("dominators", MHGDominatorsFinder::new);
    solve("shimple", graph -> Shimple.v().newBody(graph.getBody()));
    solve("available_expressions", AnalysisTimes::availableExpressions);
  }

  private void solve(String name, Function<UnitGraph, Object> analysis) {
    time(
        name,
        graph -> {
          result = analysis.apply(graph);
          return 0;
        });
  }

  private void read(String name, ToLongFunction<UnitGraph> reader) {
    factsRead.addProperty(name, time(name, reader));
  }

  private long time(String name, ToLongFunction<UnitGraph> job) {
    WarmTime time = WarmTime.of(() -> graphs.stream().mapToLong(job).sum());
    System.err.println(name + ": " + time.milliseconds() + " ms");
    milliseconds.addProperty(name, time.milliseconds());
    return time.checksum();
  }

  private static Object solveTogether(UnitGraph prebuilt) {
    UnitGraph graph = new ExceptionalUnitGraph(prebuilt.getBody());
    return List.of(new SimpleLiveLocals(graph), new ReachingDefinitions(graph));
  }

  private static long readTogether(UnitGraph prebuilt) {
    UnitGraph graph = new ExceptionalUnitGraph(prebuilt.getBody());
    return readLiveVariables(graph) + readReachingDefinitions(graph);
  }

  private static long readLiveVariables(UnitGraph graph) {
    SimpleLiveLocals live = new SimpleLiveLocals(graph);
    long total = 0;
    for (Unit unit : graph) {
      total += live.getLiveLocalsBefore(unit).size();
    }
    return total;
  }

  private static long readReachingDefinitions(UnitGraph graph) {
    ReachingDefinitions reaching = new ReachingDefinitions(graph);
    long total = 0;
    for (Unit unit : graph) {
      total += reaching.getFlowBefore(unit).cardinality();
    }
    return total;
  }

  private static long readLocalDefinitions(UnitGraph graph) {
    SimpleLocalDefs definitions = new SimpleLocalDefs(graph);
    long total = 0;
    for (Unit unit : graph) {
      for (ValueBox use : unit.getUseBoxes()) {
        if (use.getValue() instanceof Local local) {
          total += definitions.getDefsOfAt(local, unit).size();
        }
      }
    }
    return total;
  }

  /** Runs the solver behind {@code FastAvailableExpressions}, without that class's tables. */
  private static Object availableExpressions(UnitGraph graph) {
    SootMethod method = graph.getBody().getMethod();
    return new FastAvailableExpressionsAnalysis(graph, method, new NaiveSideEffectTester());
  }
}
