package flowthrough.peers.soot;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import soot.Unit;
import soot.toolkits.graph.DirectedGraph;
import soot.toolkits.graph.InverseGraph;
import soot.toolkits.graph.MHGDominatorsFinder;
import soot.toolkits.graph.UnitGraph;

/**
 * Immediate dominators from the dominator sets of Soot's {@link MHGDominatorsFinder}.
 *
 * <p>Soot's own query takes cubic time over a straight line of units, as does its solver on an
 * inverse graph in body order. This class gets the same answers in quadratic time.
 */
final class Dominators extends MHGDominatorsFinder<Unit> {
  /** The size of each unit's set, by the finder's index of the unit. */
  private final int[] depths;

  private Dominators(DirectedGraph<Unit> graph) {
    super(graph);
    depths = new int[graph.size()];
    nodeToIndex.forEach((unit, index) -> depths[index] = getDominatorsBitSet(unit).cardinality());
  }

  static Dominators of(UnitGraph graph) {
    return new Dominators(graph);
  }

  /** Solves what {@code MHGPostDominatorsFinder} solves, visiting the last unit first. */
  static Dominators post(UnitGraph graph) {
    List<Unit> backwards = new ArrayList<>(graph.getBody().getUnits());
    Collections.reverse(backwards);
    return new Dominators(
        new InverseGraph<>(graph) {
          @Override
          public Iterator<Unit> iterator() {
            return backwards.iterator();
          }
        });
  }

  /** Returns the strict dominator of {@code unit} that is one level above it, if any is. */
  Optional<Unit> immediate(Unit unit) {
    int depth = depths[indexOfAssert(unit)];
    return getDominatorsBitSet(unit).stream()
        .filter(index -> depths[index] == depth - 1)
        .mapToObj(indexToNode::get)
        .findFirst();
  }
}
