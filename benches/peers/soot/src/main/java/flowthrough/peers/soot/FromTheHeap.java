package flowthrough.peers.soot;

import heros.DefaultSeeds;
import heros.FlowFunction;
import heros.FlowFunctions;
import heros.flowfunc.Identity;
import heros.flowfunc.KillAll;
import heros.template.DefaultIFDSTabulationProblem;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import soot.Body;
import soot.Local;
import soot.NullType;
import soot.SootMethod;
import soot.Unit;
import soot.Value;
import soot.ValueBox;
import soot.jimple.AssignStmt;
import soot.jimple.CaughtExceptionRef;
import soot.jimple.ConcreteRef;
import soot.jimple.IdentityStmt;
import soot.jimple.InstanceInvokeExpr;
import soot.jimple.InvokeExpr;
import soot.jimple.ReturnStmt;
import soot.jimple.Stmt;
import soot.jimple.internal.JimpleLocal;

/** The IFDS problem of the locals whose value is computed from a field or an array element. */
final class FromTheHeap extends DefaultIFDSTabulationProblem<Unit, Value, SootMethod, GivenGraph>
    implements FlowFunctions<Unit, Value, SootMethod> {
  private final List<Body> bodies;
  private final boolean computesValues;
  private final Map<SootMethod, List<Local>> parameters = new IdentityHashMap<>();

  FromTheHeap(GivenGraph graph, List<Body> bodies, boolean computesValues) {
    super(graph);
    this.bodies = bodies;
    this.computesValues = computesValues;
    bodies.forEach(body -> parameters.put(body.getMethod(), body.getParameterLocals()));
  }

  private static boolean isHandler(Unit unit) {
    return unit instanceof IdentityStmt it && it.getRightOp() instanceof CaughtExceptionRef;
  }

  @Override
  public Map<Unit, Set<Value>> initialSeeds() {
    List<Unit> starts = bodies.stream().map(body -> body.getUnits().getFirst()).toList();
    return DefaultSeeds.make(starts, zeroValue());
  }

  @Override
  public FlowFunction<Value> getNormalFlowFunction(Unit unit, Unit successor) {
    return across(unit, successor, true);
  }

  @Override
  public FlowFunction<Value> getCallToReturnFlowFunction(Unit call, Unit returnSite) {
    return across(call, returnSite, interproceduralCFG().isSummarised(call));
  }

  private FlowFunction<Value> across(Unit unit, Unit successor, boolean readsOperands) {
    if (isHandler(successor)) {
      return Identity.v();
    }
    if (isHandler(unit)) {
      Value caught = ((IdentityStmt) unit).getLeftOp();
      return fact -> fact == caught ? Set.of() : Set.of(fact);
    }
    if (!(unit instanceof AssignStmt assign && assign.getLeftOp() instanceof Local target)) {
      return Identity.v();
    }
    Value value = assign.getRightOp();
    return fact -> {
      boolean flows =
          fact == zeroValue() ? value instanceof ConcreteRef : readsOperands && reads(value, fact);
      if (fact == target) {
        return flows ? Set.of(fact) : Set.of();
      }
      return flows ? Set.of(fact, target) : Set.of(fact);
    };
  }

  private static boolean reads(Value value, Value local) {
    for (ValueBox box : value.getUseBoxes()) {
      if (box.getValue() == local) {
        return true;
      }
    }
    return value == local;
  }

  @Override
  public FlowFunction<Value> getCallFlowFunction(Unit call, SootMethod callee) {
    InvokeExpr invoke = ((Stmt) call).getInvokeExpr();
    List<Local> locals = parameters.get(callee);
    return fact -> {
      Set<Value> entering = new HashSet<>();
      if (invoke instanceof InstanceInvokeExpr it && it.getBase() == fact) {
        entering.add(callee.getActiveBody().getThisLocal());
      }
      for (int position = 0; position < invoke.getArgCount(); position++) {
        if (invoke.getArg(position) == fact) {
          entering.add(locals.get(position));
        }
      }
      return entering;
    };
  }

  @Override
  public FlowFunction<Value> getReturnFlowFunction(
      Unit call, SootMethod callee, Unit exit, Unit returnSite) {
    if (call instanceof AssignStmt assign
        && exit instanceof ReturnStmt returned
        && !isHandler(returnSite)) {
      return fact -> fact == returned.getOp() ? Set.of(assign.getLeftOp()) : Set.of();
    }
    return KillAll.v();
  }

  @Override
  protected FlowFunctions<Unit, Value, SootMethod> createFlowFunctionsFactory() {
    return this;
  }

  @Override
  protected Value createZeroValue() {
    return new JimpleLocal("<zero>", NullType.v());
  }

  @Override
  public int numThreads() {
    return 1;
  }

  @Override
  public boolean computeValues() {
    return computesValues;
  }
}
