package flowthrough.peers.soot;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import flowthrough.peers.Arguments;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import soot.Scene;
import soot.SootClass;
import soot.SootMethod;
import soot.jimple.parser.JimpleAST;
import soot.jimple.parser.lexer.LexerException;
import soot.jimple.parser.parser.ParserException;

/** The {@code time-parser} subcommand: Soot's Jimple parser, from text in memory to bodies. */
final class ParserTime {
  private ParserTime() {}

  static JsonObject run(Arguments arguments) throws IOException {
    Path folder = Path.of(arguments.operand("JIMPLE_DIR"));
    arguments.finish();
    SootProgram.configure(List.of());
    Scene.v().loadBasicClasses();
    List<byte[]> texts = new ArrayList<>();
    JsonArray readable = new JsonArray();
    JsonObject unreadable = new JsonObject();
    for (Path file : jimpleFiles(folder)) {
      byte[] text = Files.readAllBytes(file);
      try {
        parse(text);
        texts.add(text);
        readable.add(file.getFileName().toString());
      } catch (RuntimeException failure) {
        unreadable.addProperty(file.getFileName().toString(), failure.getMessage());
      }
    }
    if (texts.isEmpty()) {
      throw new IOException(folder + ": holds no Jimple file that Soot can read");
    }
    WarmTime time = WarmTime.of(() -> texts.stream().mapToLong(ParserTime::parse).sum());
    JsonObject report = new JsonObject();
    report.addProperty("milliseconds", time.milliseconds());
    report.addProperty("bytes", texts.stream().mapToLong(text -> text.length).sum());
    report.addProperty("units", time.checksum());
    report.add("files", readable);
    report.add("unreadable", unreadable);
    return report;
  }

  private static List<Path> jimpleFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".jimple")).sorted().toList();
    }
  }

  /** Builds a class and its bodies in one walk, with no pass after it, and counts the units. */
  private static long parse(byte[] text) {
    try {
      SootClass parsed = new JimpleAST(new ByteArrayInputStream(text)).createSootClass();
      return parsed.getMethods().stream()
          .filter(SootMethod::hasActiveBody)
          .mapToLong(method -> method.getActiveBody().getUnits().size())
          .sum();
    } catch (IOException | LexerException | ParserException failure) {
      throw new IllegalArgumentException(failure.getMessage(), failure);
    }
  }
}
