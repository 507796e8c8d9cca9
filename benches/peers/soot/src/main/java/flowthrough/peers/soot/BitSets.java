package flowthrough.peers.soot;

import java.util.BitSet;

/** What {@link BitSet} lacks to serve as a flow set. */
final class BitSets {
  private BitSets() {}

  /** Overwrites {@code target}, keeping its storage. Soot may pass one set as both arguments. */
  static void copy(BitSet source, BitSet target) {
    if (source != target) {
      target.clear();
      target.or(source);
    }
  }
}
