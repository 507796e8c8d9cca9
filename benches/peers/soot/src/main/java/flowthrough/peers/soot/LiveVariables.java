package flowthrough.peers.soot;

import java.util.BitSet;
import soot.Local;
import soot.Unit;
import soot.ValueBox;
import soot.jimple.DefinitionStmt;
import soot.toolkits.graph.UnitGraph;
import soot.toolkits.scalar.BackwardFlowAnalysis;

/** Live variables as a careful user of Soot writes them: on bit sets. */
final class LiveVariables extends BackwardFlowAnalysis<Unit, BitSet> {
  private final Numbering<Local> locals;
  private final int localCount;
  private int visits;

  LiveVariables(UnitGraph graph) {
    super(graph);
    locals = new Numbering<>(graph.getBody().getLocals());
    localCount = graph.getBody().getLocalCount();
    doAnalysis();
  }

  /** Returns how often the solver called {@code flowThrough}. */
  int visits() {
    return visits;
  }

  @Override
  protected void flowThrough(BitSet after, Unit unit, BitSet before) {
    visits++;
    copy(after, before);
    if (unit instanceof DefinitionStmt statement && statement.getLeftOp() instanceof Local local) {
      before.clear(locals.of(local));
    }
    for (ValueBox use : unit.getUseBoxes()) {
      if (use.getValue() instanceof Local local) {
        before.set(locals.of(local));
      }
    }
  }

  @Override
  protected BitSet newInitialFlow() {
    return new BitSet(localCount);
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
