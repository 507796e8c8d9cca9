package flowthrough.peers.soot;

import com.google.gson.JsonArray;
import java.util.BitSet;

/** Encodes a sequence of sets, each as its symmetric difference from the one before. */
final class SetSequence {
  private final JsonArray differences = new JsonArray();
  private BitSet previous = new BitSet();

  void add(BitSet set) {
    previous.xor(set);
    differences.add(members(previous));
    previous = (BitSet) set.clone();
  }

  JsonArray toJson() {
    return differences;
  }

  /** Returns the members of {@code set} in ascending order. */
  static JsonArray members(BitSet set) {
    JsonArray members = new JsonArray(set.cardinality());
    set.stream().forEach(members::add);
    return members;
  }
}
