package flowthrough.peers.soot;

import com.google.gson.JsonArray;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;

/** Numbers units or locals from 0, in the order of their chain. */
final class Numbering<T> {
  private final Map<T, Integer> numbers;

  Numbering(Collection<T> items) {
    numbers = new IdentityHashMap<>(items.size());
    for (T item : items) {
      numbers.put(item, numbers.size());
    }
  }

  int of(T item) {
    return numbers.get(item);
  }

  BitSet setOf(Collection<T> items) {
    BitSet set = new BitSet();
    items.forEach(item -> set.set(of(item)));
    return set;
  }

  JsonArray arrayOf(Collection<T> items) {
    JsonArray array = new JsonArray(items.size());
    items.forEach(item -> array.add(of(item)));
    return array;
  }
}
