package flowthrough.peers.soot;

import com.google.gson.JsonObject;
import java.util.Locale;
import java.util.Optional;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.util.Printer;

/** Describes an instruction that calls, accesses a field or allocates. */
final class Effect {
  /** The element descriptors of {@code newarray}, in the order of its operand. */
  private static final String PRIMITIVES = "ZCFDBSIJ";

  private Effect() {}

  /** Returns the description, or nothing for an instruction of any other kind. */
  static Optional<JsonObject> describe(AbstractInsnNode instruction, int offset) {
    int opcode = instruction.getOpcode();
    JsonObject json = new JsonObject();
    json.addProperty("offset", offset);
    json.addProperty("opcode", Printer.OPCODES[opcode].toLowerCase(Locale.ROOT));
    if (instruction instanceof MethodInsnNode call) {
      addMember(json, call.owner, call.name, call.desc);
    } else if (instruction instanceof FieldInsnNode access) {
      addMember(json, access.owner, access.name, access.desc);
    } else if (instruction instanceof InvokeDynamicInsnNode call) {
      json.addProperty("name", call.name);
      json.addProperty("descriptor", call.desc);
    } else if (instruction instanceof TypeInsnNode object && opcode == Opcodes.NEW) {
      json.addProperty("descriptor", descriptor(object));
    } else if (instruction instanceof TypeInsnNode array && opcode == Opcodes.ANEWARRAY) {
      json.addProperty("descriptor", "[" + descriptor(array));
    } else if (instruction instanceof IntInsnNode array && opcode == Opcodes.NEWARRAY) {
      json.addProperty("descriptor", "[" + PRIMITIVES.charAt(array.operand - Opcodes.T_BOOLEAN));
    } else if (instruction instanceof MultiANewArrayInsnNode array) {
      json.addProperty("descriptor", array.desc);
      json.addProperty("dimensions", array.dims);
    } else {
      return Optional.empty();
    }
    return Optional.of(json);
  }

  private static void addMember(JsonObject json, String owner, String name, String descriptor) {
    json.addProperty("owner", owner);
    json.addProperty("name", name);
    json.addProperty("descriptor", descriptor);
  }

  private static String descriptor(TypeInsnNode instruction) {
    return Type.getObjectType(instruction.desc).getDescriptor();
  }
}
