package flowthrough.peers.soot;

import heros.InterproceduralCFG;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import soot.Body;
import soot.SootMethod;
import soot.Unit;
import soot.jimple.ReturnStmt;
import soot.jimple.ReturnVoidStmt;

/** An interprocedural graph whose edges are given. Every answer is worked out beforehand. */
final class GivenGraph implements InterproceduralCFG<Unit, SootMethod> {
  /** The edges of one unit: units by their index in the body, and methods by that of their body. */
  static final class Edges {
    int[] successors;
    int[] callees;
    boolean summarised;
  }

  private record Node(
      SootMethod method, List<Unit> successors, List<SootMethod> callees, boolean summarised) {}

  private final Map<Unit, Node> nodes = new IdentityHashMap<>();
  private final Map<SootMethod, List<Unit>> starts = new IdentityHashMap<>();
  private final Map<SootMethod, Set<Unit>> calls = new IdentityHashMap<>();
  private final Set<Unit> others = identitySet();

  GivenGraph(List<Body> bodies, Edges[][] edges) {
    for (int number = 0; number < bodies.size(); number++) {
      SootMethod method = bodies.get(number).getMethod();
      List<Unit> units = new ArrayList<>(bodies.get(number).getUnits());
      starts.put(method, List.of(units.get(0)));
      calls.put(method, identitySet());
      for (int index = 0; index < units.size(); index++) {
        Edges given = edges[number][index];
        List<Unit> successors = Arrays.stream(given.successors).mapToObj(units::get).toList();
        List<SootMethod> callees =
            Arrays.stream(given.callees).mapToObj(it -> bodies.get(it).getMethod()).toList();
        nodes.put(units.get(index), new Node(method, successors, callees, given.summarised));
        if (!callees.isEmpty()) {
          calls.get(method).add(units.get(index));
        } else if (index > 0) {
          others.add(units.get(index));
        }
      }
    }
  }

  private static Set<Unit> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  /** Returns whether {@code call} may run code that is not in the graph. */
  boolean isSummarised(Unit call) {
    return nodes.get(call).summarised();
  }

  @Override
  public SootMethod getMethodOf(Unit unit) {
    return nodes.get(unit).method();
  }

  @Override
  public List<Unit> getSuccsOf(Unit unit) {
    return nodes.get(unit).successors();
  }

  @Override
  public Collection<SootMethod> getCalleesOfCallAt(Unit unit) {
    return nodes.get(unit).callees();
  }

  @Override
  public Set<Unit> getCallsFromWithin(SootMethod method) {
    return calls.get(method);
  }

  @Override
  public Collection<Unit> getStartPointsOf(SootMethod method) {
    return starts.get(method);
  }

  @Override
  public Collection<Unit> getReturnSitesOfCallAt(Unit unit) {
    return getSuccsOf(unit);
  }

  @Override
  public boolean isCallStmt(Unit unit) {
    return !getCalleesOfCallAt(unit).isEmpty();
  }

  @Override
  public boolean isExitStmt(Unit unit) {
    return unit instanceof ReturnStmt || unit instanceof ReturnVoidStmt;
  }

  @Override
  public boolean isStartPoint(Unit unit) {
    return starts.get(getMethodOf(unit)).get(0) == unit;
  }

  @Override
  public Set<Unit> allNonCallStartNodes() {
    return others;
  }

  @Override
  public List<Unit> getPredsOf(Unit unit) {
    throw new UnsupportedOperationException("the problem is a forward one");
  }

  @Override
  public Collection<Unit> getCallersOf(SootMethod method) {
    throw new UnsupportedOperationException("no fact returns past the seeds");
  }

  @Override
  public boolean isFallThroughSuccessor(Unit unit, Unit successor) {
    throw new UnsupportedOperationException("the problem ignores conditions");
  }

  @Override
  public boolean isBranchTarget(Unit unit, Unit successor) {
    throw new UnsupportedOperationException("the problem ignores conditions");
  }
}
