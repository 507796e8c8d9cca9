package flowthrough.peers.soot;

import java.util.function.LongSupplier;

/** The best time of a job that ran until it was warm, and the number that the job returned. */
record WarmTime(double milliseconds, long checksum) {
  private static final int MINIMUM_ROUNDS = 5;
  private static final long MINIMUM_NANOSECONDS = 3_000_000_000L;

  /** Repeats {@code job}, whose result keeps the compiler from dropping its work. */
  static WarmTime of(LongSupplier job) {
    return of(job, System::nanoTime);
  }

  /** Repeats {@code job}, and times it in the nanoseconds of {@code clock}. */
  static WarmTime of(LongSupplier job, LongSupplier clock) {
    System.gc();
    long best = Long.MAX_VALUE;
    long total = 0;
    long checksum = 0;
    for (int round = 0; round < MINIMUM_ROUNDS || total < MINIMUM_NANOSECONDS; round++) {
      long start = clock.getAsLong();
      checksum = job.getAsLong();
      long elapsed = clock.getAsLong() - start;
      best = Math.min(best, elapsed);
      total += elapsed;
    }
    return new WarmTime(best / 1_000 / 1e3, checksum);
  }
}
