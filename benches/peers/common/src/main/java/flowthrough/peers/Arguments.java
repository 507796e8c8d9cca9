package flowthrough.peers;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The words of a command line that are not yet taken. Options are taken before operands. */
public final class Arguments {
  private final List<String> words;

  Arguments(List<String> words) {
    this.words = new ArrayList<>(words);
  }

  /** Takes a flag, and returns whether it was given. */
  public boolean flag(String name) {
    return words.remove(name);
  }

  /** Takes {@code --classpath}, and returns its entries. */
  public List<String> libraries() {
    return list("--classpath", File.pathSeparator);
  }

  /** Takes {@code --exclude} and the next operand, and opens that input. */
  public Input input() throws IOException {
    List<String> excluded = list("--exclude", ",");
    Input input = Input.open(operand("INPUT"));
    excluded.forEach(input::exclude);
    return input;
  }

  /** Takes the next operand, which messages call {@code name}. */
  public String operand(String name) {
    if (words.isEmpty()) {
      throw new UsageException(name + " is missing");
    }
    if (words.get(0).startsWith("--")) {
      throw new UsageException("unknown option " + words.get(0));
    }
    return words.remove(0);
  }

  /** Refuses any word that is left. */
  public void finish() {
    if (!words.isEmpty()) {
      throw new UsageException("unexpected argument " + words.get(0));
    }
  }

  private List<String> list(String option, String separator) {
    int position = words.indexOf(option);
    if (position < 0) {
      return List.of();
    }
    words.remove(position);
    if (position == words.size()) {
      throw new UsageException(option + " needs a value");
    }
    return List.of(words.remove(position).split(separator));
  }
}
