package flowthrough.peers.soot;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.sun.management.OperatingSystemMXBean;
import flowthrough.peers.Arguments;
import flowthrough.peers.Input;
import heros.solver.IFDSSolver;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import soot.Body;
import soot.SootClass;
import soot.SootMethod;
import soot.Unit;
import soot.Value;

/**
 * The {@code ifds} subcommand: the time and the answer of Heros for {@link FromTheHeap}.
 *
 * <p>It writes its bodies as Jimple, prints the names of their classes, and then reads their edges
 * from standard input. So both sides have the very same statements and graph.
 */
record HerosTime(List<Body> bodies, GivenGraph graph) {
  static JsonObject run(Arguments arguments) throws IOException {
    List<String> libraries = arguments.libraries();
    try (Input input = arguments.input()) {
      Path out = Files.createDirectories(Path.of(arguments.operand("OUT")));
      arguments.finish();
      List<Body> bodies = new ArrayList<>();
      JsonArray classes = new JsonArray();
      for (SootClass owner : SootProgram.load(input, libraries).classes()) {
        List<Body> built = SootProgram.bodies(owner);
        if (SootProgram.count(owner, built).failed() == 0) {
          Export.print(owner, out.resolve(owner.getName() + ".jimple"));
          classes.add(owner.getName());
          bodies.addAll(built);
        }
      }
      // While a subcommand runs, System.out leads to standard error.
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8)
          .println(classes);
      InputStreamReader edges = new InputStreamReader(System.in, StandardCharsets.UTF_8);
      GivenGraph graph =
          new GivenGraph(bodies, new Gson().fromJson(edges, GivenGraph.Edges[][].class));
      return new HerosTime(bodies, graph).measure();
    }
  }

  private JsonObject measure() {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    LongSupplier clock = system::getProcessCpuTime;
    JsonObject json = new JsonObject();
    json.add("before", answer());
    json.addProperty("read", WarmTime.of(this::solveAndRead, clock).milliseconds());
    json.addProperty(
        "solved", WarmTime.of(() -> solve(false).propagationCount, clock).milliseconds());
    return json;
  }

  private IFDSSolver<Unit, Value, SootMethod, GivenGraph> solve(boolean computesValues) {
    IFDSSolver<Unit, Value, SootMethod, GivenGraph> solver =
        new IFDSSolver<>(new FromTheHeap(graph, bodies, computesValues));
    solver.solve();
    return solver;
  }

  private long solveAndRead() {
    IFDSSolver<Unit, Value, SootMethod, GivenGraph> solver = solve(true);
    return bodies.stream()
        .flatMap(body -> body.getUnits().stream())
        .mapToLong(unit -> solver.ifdsResultsAt(unit).size())
        .sum();
  }

  /** Returns, by method and unit, the names of the locals that hold before it. */
  private JsonArray answer() {
    IFDSSolver<Unit, Value, SootMethod, GivenGraph> solver = solve(true);
    JsonArray methods = new JsonArray();
    for (Body body : bodies) {
      JsonArray units = new JsonArray();
      for (Unit unit : body.getUnits()) {
        JsonArray names = new JsonArray();
        solver.ifdsResultsAt(unit).forEach(local -> names.add(local.toString()));
        units.add(names);
      }
      methods.add(units);
    }
    return methods;
  }
}
