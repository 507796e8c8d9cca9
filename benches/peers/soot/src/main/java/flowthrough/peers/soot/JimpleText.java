package flowthrough.peers.soot;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import soot.SootClass;
import soot.SootMethod;
import soot.SootResolver;
import soot.jimple.parser.JimpleAST;
import soot.jimple.parser.lexer.LexerException;
import soot.jimple.parser.parser.ParserException;

/** The text of a Jimple file, and the class that it declares in Soot's scene. */
record JimpleText(byte[] text, SootClass owner) {
  /**
   * Declares the members of the class, and makes phantoms of the unknown classes that it names:
   * Soot's parser checks each call against the class that is called.
   */
  static JimpleText declare(String className, byte[] text) {
    JimpleAST tree = syntaxTree(text);
    for (String name : tree.getCstPool()) {
      SootClass named = SootResolver.v().makeClassRef(name);
      if (named.resolvingLevel() == SootClass.DANGLING) {
        named.setResolvingLevel(SootClass.BODIES);
        named.setPhantomClass();
      }
    }
    SootClass owner = SootResolver.v().makeClassRef(className);
    owner.setResolvingLevel(SootClass.BODIES);
    owner.setApplicationClass();
    tree.getSkeleton(owner);
    return new JimpleText(text, owner);
  }

  /** Parses the text into new bodies, with no pass after it, and returns their number of units. */
  long parse() {
    JimpleAST tree = syntaxTree(text);
    return owner.getMethods().stream()
        .filter(SootMethod::isConcrete)
        .mapToLong(method -> tree.getBody(method).getUnits().size())
        .sum();
  }

  private static JimpleAST syntaxTree(byte[] text) {
    try {
      return new JimpleAST(new ByteArrayInputStream(text));
    } catch (IOException | LexerException | ParserException failure) {
      throw new IllegalArgumentException(failure.getMessage(), failure);
    }
  }
}
