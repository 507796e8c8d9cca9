package flowthrough.peers.soot;

import flowthrough.peers.Counts;
import flowthrough.peers.Input;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import soot.Body;
import soot.ModulePathSourceLocator;
import soot.Scene;
import soot.SootClass;
import soot.SootMethod;
import soot.options.Options;

/** An input loaded into Soot's scene, of which a process has one. */
record SootProgram(List<SootClass> classes) {
  /** Loads the classes of {@code input}, in name order and without their bodies. */
  static SootProgram load(Input input, List<String> libraries) {
    configure(input, libraries);
    Options.v().setPhaseOption("jb", "model-lambdametafactory:false");
    Options.v().classes().addAll(input.classNames());
    Scene.v().loadNecessaryClasses();
    return new SootProgram(input.classNames().stream().map(Scene.v()::getSootClass).toList());
  }

  /** Makes Soot look for classes in the input, its libraries and the running JDK. */
  static void configure(Input input, List<String> libraries) {
    List<String> entries = new ArrayList<>();
    input.classPathEntry().ifPresent(entries::add);
    entries.addAll(libraries);
    entries.add(ModulePathSourceLocator.DUMMY_CLASSPATH_JDK9_FS);
    Options options = Options.v();
    options.set_soot_classpath(String.join(File.pathSeparator, entries));
    options.set_src_prec(Options.src_prec_only_class);
    options.set_allow_phantom_refs(true);
    options.set_include_all(true);
    options.set_output_format(Options.output_format_jimple);
  }

  /** Returns the methods of {@code owner} that have code, in the class file's order. */
  private static List<SootMethod> concreteMethods(SootClass owner) {
    return owner.getMethods().stream().filter(SootMethod::isConcrete).toList();
  }

  /** Counts a class of which {@code bodies} could be built. */
  static Counts count(SootClass owner, List<Body> bodies) {
    long units = bodies.stream().mapToLong(body -> body.getUnits().size()).sum();
    return new Counts(1, bodies.size(), units, concreteMethods(owner).size() - bodies.size());
  }

  /** Builds every body of {@code owner} that Soot can. */
  static List<Body> bodies(SootClass owner) {
    return concreteMethods(owner).stream().flatMap(method -> body(method).stream()).toList();
  }

  /** Builds the typed Jimple of {@code method}, or reports on standard error why Soot cannot. */
  private static Optional<Body> body(SootMethod method) {
    try {
      return Optional.of(method.retrieveActiveBody());
    } catch (RuntimeException | StackOverflowError failure) {
      Throwable cause = failure.getCause() == null ? failure : failure.getCause();
      System.err.println("Soot cannot build " + method.getSignature() + ": " + cause);
      return Optional.empty();
    }
  }
}
