package flowthrough.peers.soot;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import soot.Local;
import soot.Unit;
import soot.jimple.DefinitionStmt;
import soot.toolkits.graph.UnitGraph;
import soot.toolkits.scalar.ForwardFlowAnalysis;

/**
 * Reaching definitions as a careful user of Soot writes them: on bit sets, with the definitions
 * of one local numbered together, so that a kill clears one range.
 */
final class ReachingDefinitions extends ForwardFlowAnalysis<Unit, BitSet> {
  /** A definition's bit, and the range of bits that define the same local. */
  private record Definition(int bit, int killFrom, int killTo) {}

  private final List<Unit> unitOfBit = new ArrayList<>();
  private final Map<Unit, Definition> definitions;
  private int visits;

  ReachingDefinitions(UnitGraph graph) {
    super(graph);
    definitions = new IdentityHashMap<>(graph.size());
    Map<Local, List<Unit>> byLocal = new IdentityHashMap<>(graph.getBody().getLocalCount());
    for (Unit unit : graph) {
      if (unit instanceof DefinitionStmt statement
          && statement.getLeftOp() instanceof Local local) {
        byLocal.computeIfAbsent(local, unused -> new ArrayList<>(2)).add(unit);
      }
    }
    for (List<Unit> group : byLocal.values()) {
      int from = unitOfBit.size();
      for (Unit unit : group) {
        definitions.put(unit, new Definition(unitOfBit.size(), from, from + group.size()));
        unitOfBit.add(unit);
      }
    }
    doAnalysis();
  }

  /** Returns the defining units that a fact stands for. */
  List<Unit> unitsOf(BitSet fact) {
    return fact.stream().mapToObj(unitOfBit::get).toList();
  }

  /** Returns how often the solver called {@code flowThrough}. */
  int visits() {
    return visits;
  }

  @Override
  protected void flowThrough(BitSet before, Unit unit, BitSet after) {
    visits++;
    copy(before, after);
    Definition definition = definitions.get(unit);
    if (definition != null) {
      after.clear(definition.killFrom, definition.killTo);
      after.set(definition.bit);
    }
  }

  @Override
  protected BitSet newInitialFlow() {
    return new BitSet(unitOfBit.size());
  }

  @Override
  protected void mergeInto(Unit join, BitSet into, BitSet other) {
    into.or(other);
  }

  @Override
  protected void merge(BitSet first, BitSet second, BitSet merged) {
    copy(first, merged);
    merged.or(second);
  }

  @Override
  protected void copy(BitSet source, BitSet target) {
    BitSets.copy(source, target);
  }
}
