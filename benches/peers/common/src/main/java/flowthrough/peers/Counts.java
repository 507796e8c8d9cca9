package flowthrough.peers;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** How many classes, bodies and statements a job handled, and how many methods it could not. */
public record Counts(int classes, int methods, long units, int failed) {
  /** No work at all. */
  public static final Counts NONE = new Counts(0, 0, 0, 0);

  private static final int THREADS = 2;

  /** Runs {@code job} for each class on two threads, and adds up what it returns. */
  public static <C> Counts inParallel(List<C> classes, Function<C, Counts> job) {
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<CompletableFuture<Counts>> jobs =
          classes.stream()
              .map(owner -> CompletableFuture.supplyAsync(() -> job.apply(owner), pool))
              .toList();
      return jobs.stream().map(CompletableFuture::join).reduce(NONE, Counts::plus);
    } finally {
      pool.shutdownNow();
    }
  }

  /** Returns the sum of both counts. */
  public Counts plus(Counts other) {
    return new Counts(
        classes + other.classes,
        methods + other.methods,
        units + other.units,
        failed + other.failed);
  }

  /** Returns the counts as the start of a report. */
  public JsonObject toJson() {
    JsonObject json = new JsonObject();
    json.addProperty("classes", classes);
    json.addProperty("methods", methods);
    json.addProperty("units", units);
    json.addProperty("failed", failed);
    return json;
  }
}
