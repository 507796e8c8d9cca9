package flowthrough.peers.soot;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import flowthrough.peers.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import soot.options.Options;

/** The {@code time-parser} subcommand: Soot's Jimple parser, from text in memory to bodies. */
final class ParserTime {
  private static final String SUFFIX = ".jimple";

  private ParserTime() {}

  static JsonObject run(Arguments arguments) throws IOException {
    Path folder = Path.of(arguments.operand("JIMPLE_DIR"));
    arguments.finish();
    Options.v().set_allow_phantom_refs(true);
    List<JimpleText> texts = new ArrayList<>();
    JsonArray readable = new JsonArray();
    JsonObject unreadable = new JsonObject();
    for (String name : jimpleFiles(folder)) {
      String className = name.substring(0, name.length() - SUFFIX.length());
      try {
        JimpleText text = JimpleText.declare(className, Files.readAllBytes(folder.resolve(name)));
        text.parse();
        texts.add(text);
        readable.add(name);
      } catch (RuntimeException failure) {
        unreadable.addProperty(name, failure.toString());
      }
    }
    if (texts.isEmpty()) {
      throw new IOException(folder + ": holds no Jimple file that Soot can read");
    }
    WarmTime time = WarmTime.of(() -> texts.stream().mapToLong(JimpleText::parse).sum());
    JsonObject report = new JsonObject();
    report.addProperty("milliseconds", time.milliseconds());
    report.addProperty("bytes", texts.stream().mapToLong(text -> text.text().length).sum());
    report.addProperty("units", time.checksum());
    report.add("files", readable);
    report.add("unreadable", unreadable);
    return report;
  }

  private static List<String> jimpleFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(SUFFIX))
          .sorted()
          .toList();
    }
  }
}
