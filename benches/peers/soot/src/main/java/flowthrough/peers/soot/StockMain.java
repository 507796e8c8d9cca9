package flowthrough.peers.soot;

import java.util.Map;
import soot.Body;
import soot.BodyTransformer;
import soot.PackManager;
import soot.Transform;
import soot.tagkit.VisibilityParameterAnnotationTag;

/**
 * Soot's own command line, less the annotations of parameters: its class writer crashes on some of
 * guava's. Leaving them out only saves Soot work.
 */
public final class StockMain {
  private StockMain() {}

  public static void main(String[] args) {
    BodyTransformer dropAnnotations =
        new BodyTransformer() {
          @Override
          protected void internalTransform(Body body, String phase, Map<String, String> options) {
            body.getMethod().getTags().removeIf(VisibilityParameterAnnotationTag.class::isInstance);
          }
        };
    PackManager.v().getPack("jtp").add(new Transform("jtp.annotations", dropAnnotations));
    soot.Main.main(args);
  }
}
