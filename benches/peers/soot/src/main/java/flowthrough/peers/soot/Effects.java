package flowthrough.peers.soot;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import flowthrough.peers.Arguments;
import flowthrough.peers.Counts;
import flowthrough.peers.Input;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** The {@code effects} subcommand, which reads bytecode with ASM and uses nothing of Soot. */
final class Effects {
  private Effects() {}

  static JsonObject run(Arguments arguments) throws IOException {
    try (Input input = arguments.input()) {
      Path out = Path.of(arguments.operand("OUT.jsonl"));
      arguments.finish();
      Files.createDirectories(out.toAbsolutePath().getParent());
      Counts total = Counts.NONE;
      try (Writer writer = Files.newBufferedWriter(out)) {
        for (String name : input.classNames()) {
          total = total.plus(write(name, input.read(name), writer));
        }
      }
      return total.toJson();
    }
  }

  private static Counts write(String name, byte[] classFile, Writer writer) throws IOException {
    ClassNode owner = new ClassNode();
    List<Integer> offsets = new ArrayList<>();
    try {
      new ClassReader(classFile) {
        @Override
        protected void readBytecodeInstructionOffset(int offset) {
          offsets.add(offset);
        }
      }.accept(owner, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      Iterator<Integer> nextOffset = offsets.iterator();
      int methods = 0;
      for (MethodNode method : owner.methods) {
        if (method.instructions.size() > 0) {
          writer.write(describe(owner.name, method, nextOffset) + "\n");
          methods++;
        }
      }
      return new Counts(1, methods, offsets.size(), 0);
    } catch (AnalyzerException | RuntimeException failure) {
      throw new IOException("ASM cannot read " + name + ": " + failure, failure);
    }
  }

  /** Describes a method, taking one of {@code offsets} for each of its instructions. */
  private static JsonObject describe(String owner, MethodNode method, Iterator<Integer> offsets)
      throws AnalyzerException {
    // The analyzer gives no frame to an unreachable instruction.
    Frame<BasicValue>[] frames = new Analyzer<>(new BasicInterpreter()).analyze(owner, method);
    JsonArray effects = new JsonArray();
    for (int index = 0; index < frames.length; index++) {
      AbstractInsnNode instruction = method.instructions.get(index);
      if (instruction.getType() != AbstractInsnNode.LABEL) {
        int offset = offsets.next();
        if (frames[index] != null) {
          Effect.describe(instruction, offset).ifPresent(effects::add);
        }
      }
    }
    JsonObject json = new JsonObject();
    json.addProperty("class", owner);
    json.addProperty("name", method.name);
    json.addProperty("descriptor", method.desc);
    json.add("effects", effects);
    return json;
  }
}
