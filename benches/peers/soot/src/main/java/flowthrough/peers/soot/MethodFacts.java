package flowthrough.peers.soot;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.BiPredicate;
import soot.Body;
import soot.Immediate;
import soot.Local;
import soot.RefLikeType;
import soot.SootMethod;
import soot.Unit;
import soot.ValueBox;
import soot.jimple.toolkits.annotation.nullcheck.NullnessAnalysis;
import soot.toolkits.graph.BriefUnitGraph;
import soot.toolkits.graph.ExceptionalUnitGraph;
import soot.toolkits.graph.UnitGraph;
import soot.toolkits.scalar.SimpleLiveLocals;
import soot.toolkits.scalar.SimpleLocalDefs;

/** One line of {@code facts.jsonl}: what Soot computes for one body. */
final class MethodFacts {
  private final Body body;
  private final Numbering<Unit> units;
  private final Numbering<Local> locals;

  MethodFacts(Body body) {
    this.body = body;
    units = new Numbering<>(body.getUnits());
    locals = new Numbering<>(body.getLocals());
  }

  JsonObject toJson() {
    SootMethod method = body.getMethod();
    UnitGraph exceptional = new ExceptionalUnitGraph(body);
    JsonObject json = new JsonObject();
    json.addProperty("class", method.getDeclaringClass().getName());
    json.addProperty("name", method.getName());
    json.add("parameters", names(method.getParameterTypes()));
    json.addProperty("returns", method.getReturnType().toString());
    json.addProperty("units", body.getUnits().size());
    json.addProperty("traps", body.getTraps().size());
    json.add("locals", names(body.getLocals()));
    json.add("brief", graph(new BriefUnitGraph(body)));
    json.add("exceptional", graph(exceptional));
    json.add("local_definitions", localDefinitions(exceptional));
    json.add("dominators", dominators(Dominators.of(exceptional)));
    json.add("post_dominators", dominators(Dominators.post(exceptional)));
    if (body.getTraps().isEmpty()) {
      NullnessAnalysis nullness = new NullnessAnalysis(exceptional);
      json.add("always_null", proven(nullness::isAlwaysNullBefore));
      json.add("always_non_null", proven(nullness::isAlwaysNonNullBefore));
    }
    return json;
  }

  private static JsonArray names(Collection<?> items) {
    JsonArray names = new JsonArray();
    items.forEach(item -> names.add(item.toString()));
    return names;
  }

  private JsonObject graph(UnitGraph graph) {
    JsonArray successors = new JsonArray();
    body.getUnits().forEach(unit -> successors.add(units.arrayOf(graph.getSuccsOf(unit))));
    SimpleLiveLocals live = new SimpleLiveLocals(graph);
    ReachingDefinitions reaching = new ReachingDefinitions(graph);
    SetSequence liveSets = new SetSequence();
    SetSequence reachingSets = new SetSequence();
    for (Unit unit : body.getUnits()) {
      liveSets.add(locals.setOf(live.getLiveLocalsBefore(unit)));
      liveSets.add(locals.setOf(live.getLiveLocalsAfter(unit)));
      reachingSets.add(units.setOf(reaching.unitsOf(reaching.getFlowBefore(unit))));
      reachingSets.add(units.setOf(reaching.unitsOf(reaching.getFlowAfter(unit))));
    }
    JsonObject json = new JsonObject();
    json.add("heads", SetSequence.members(units.setOf(graph.getHeads())));
    json.add("tails", SetSequence.members(units.setOf(graph.getTails())));
    json.add("successors", successors);
    json.add("live", liveSets.toJson());
    json.add("reaching", reachingSets.toJson());
    json.addProperty("live_visits", new LiveVariables(graph).visits());
    json.addProperty("reaching_visits", reaching.visits());
    return json;
  }

  private JsonArray localDefinitions(UnitGraph graph) {
    SimpleLocalDefs definitions = new SimpleLocalDefs(graph);
    JsonArray perUnit = new JsonArray();
    for (Unit unit : body.getUnits()) {
      JsonObject perLocal = new JsonObject();
      for (ValueBox use : unit.getUseBoxes()) {
        if (use.getValue() instanceof Local local) {
          BitSet reaching = units.setOf(definitions.getDefsOfAt(local, unit));
          perLocal.add(local.getName(), SetSequence.members(reaching));
        }
      }
      perUnit.add(perLocal);
    }
    return perUnit;
  }

  private JsonArray dominators(Dominators dominators) {
    JsonArray perUnit = new JsonArray();
    for (Unit unit : body.getUnits()) {
      perUnit.add(dominators.immediate(unit).map(units::of).orElse(null));
    }
    return perUnit;
  }

  private JsonArray proven(BiPredicate<Unit, Immediate> holds) {
    List<Local> references =
        body.getLocals().stream().filter(local -> local.getType() instanceof RefLikeType).toList();
    SetSequence sets = new SetSequence();
    for (Unit unit : body.getUnits()) {
      sets.add(locals.setOf(references.stream().filter(local -> holds.test(unit, local)).toList()));
    }
    return sets.toJson();
  }
}
