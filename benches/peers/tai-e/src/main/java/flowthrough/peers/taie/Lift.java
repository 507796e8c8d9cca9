package flowthrough.peers.taie;

import com.google.gson.JsonObject;
import flowthrough.peers.Arguments;
import flowthrough.peers.Counts;
import flowthrough.peers.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import pascal.taie.World;
import pascal.taie.analysis.MethodAnalysis;
import pascal.taie.analysis.dataflow.analysis.LiveVariable;
import pascal.taie.analysis.dataflow.analysis.ReachingDefinition;
import pascal.taie.analysis.exception.ThrowAnalysis;
import pascal.taie.analysis.graph.cfg.CFGBuilder;
import pascal.taie.config.AnalysisConfig;
import pascal.taie.ir.IR;
import pascal.taie.language.classes.JClass;
import pascal.taie.language.classes.JMethod;

/** The {@code lift} subcommand: the whole job that an outside timer measures. */
final class Lift {
  private Lift() {}

  static JsonObject run(Arguments arguments) throws IOException {
    boolean analyze = arguments.flag("--analyze");
    List<String> libraries = arguments.libraries();
    try (Input input = arguments.input()) {
      arguments.finish();
      buildWorld(input, libraries);
      List<MethodAnalysis<?>> analyses = analyze ? analyses() : List.of();
      List<JClass> classes =
          input.classNames().stream().map(World.get().getClassHierarchy()::getClass).toList();
      return Counts.inParallel(classes, owner -> lift(owner, analyses)).toJson();
    }
  }

  private static void buildWorld(Input input, List<String> libraries) throws IOException {
    // Tai-e insists on a folder for its log and its options.
    Path scratch = Files.createTempDirectory("tai-e");
    try {
      Path names = Files.write(scratch.resolve("classes.txt"), input.classNames());
      List<String> options = new ArrayList<>(List.of("--prepend-JVM", "--allow-phantom"));
      options.add("--no-native-model");
      options.add("--output-dir=" + scratch);
      options.add("--input-classes=" + names);
      input.classPathEntry().ifPresent(entry -> options.add("--class-path=" + entry));
      libraries.forEach(entry -> options.add("--class-path=" + entry));
      pascal.taie.Main.buildWorld(options.toArray(String[]::new));
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  /** Returns the analyses in the order in which they need each other. */
  private static List<MethodAnalysis<?>> analyses() {
    return List.of(
        new ThrowAnalysis(
            AnalysisConfig.of(ThrowAnalysis.ID, "exception", "all", "algorithm", "intra")),
        new CFGBuilder(AnalysisConfig.of(CFGBuilder.ID, "exception", "all", "dump", false)),
        new LiveVariable(AnalysisConfig.of(LiveVariable.ID, "strongly", false)),
        new ReachingDefinition(AnalysisConfig.of(ReachingDefinition.ID)));
  }

  private static Counts lift(JClass owner, List<MethodAnalysis<?>> analyses) {
    Counts counts = new Counts(1, 0, 0, 0);
    for (JMethod method : owner.getDeclaredMethods()) {
      if (!method.isAbstract() && !method.isNative()) {
        counts = counts.plus(lift(method, analyses));
      }
    }
    return counts;
  }

  private static Counts lift(JMethod method, List<MethodAnalysis<?>> analyses) {
    try {
      IR body = method.getIR();
      analyses.forEach(analysis -> body.storeResult(analysis.getId(), analysis.analyze(body)));
      // The results go, as they do in the Soot harness; the body stays.
      body.clearAll();
      return new Counts(0, 1, body.getStmts().size(), 0);
    } catch (RuntimeException | StackOverflowError failure) {
      System.err.println("Tai-e cannot handle " + method + ": " + failure);
      return new Counts(0, 0, 0, 1);
    }
  }
}
