package java.lang;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;

/**
 * Records which site calls which method, for the probes of `judge calls`. It joins java.base, all
 * of which has probes, so while it is on it calls no method that has a body.
 *
 * <p>A thread's state is one number: a mode, the site that is running, and the site of the
 * innermost call of the reflection API. Each method saves it on entry and restores it on exit.
 */
public final class CallRecorder {
  /** Calls are recorded. */
  private static final int RECORDING = 0;
  /** The JDK's code for a dynamic site is running. */
  private static final int DYNAMIC = 1;
  /** The JVM is linking such a site. */
  private static final int LINKING = 2;

  private static final int MODE = 3;
  /** Where the state that a method saves has that method's own mode. */
  private static final int OWN_MODE = 2;
  private static final int SITE = 4;
  private static final int REQUEST = 34;
  private static final int NO_SITE = (1 << REQUEST - SITE) - 1;

  // The numbers of `Role` and `Kind` in probes.rs.
  private static final int APPLICATION = 1, LINKER = 2, REFLECTION_API = 3, LOADER = 4;
  private static final int DYNAMIC_SITE = 1, HANDS_OVER = 2, REFLECTS = 3;

  // None has an initialiser: the first probe runs before the JVM could run one.
  private static boolean isOn;
  private static Thread[] threads;
  private static long[] states;
  private static int threadCount;
  /** A hash set of pairs of a site and a method. Both count from 1. */
  private static long[] calls;

  private CallRecorder() {}

  public static void start() {
    threads = new Thread[1 << 12];
    states = new long[threads.length];
    calls = new long[1 << 21];
    isOn = true;
  }

  /** Returns what the method's other probes take as `saved`. */
  public static long enter(int method, int role) {
    if (!isOn) {
      return 0;
    }
    int slot = slot(Thread.currentThread());
    long state = states[slot];
    boolean links = role == LINKER || role == LOADER && (state & MODE) == DYNAMIC;
    long mode = role == APPLICATION ? RECORDING : links ? LINKING : state & MODE;
    long site = state >> SITE & NO_SITE;
    long request = role == REFLECTION_API ? site : state >>> REQUEST;
    record((mode == RECORDING ? site : NO_SITE) << 32 | method);
    states[slot] = request << REQUEST | site << SITE | mode;
    return state | mode << OWN_MODE;
  }

  public static void at(long saved, int site, int kind) {
    if (!isOn) {
      return;
    }
    int slot = slot(Thread.currentThread());
    long mode = saved >> OWN_MODE & MODE;
    if (mode == RECORDING) {
      long request = states[slot] >>> REQUEST;
      long named = kind == REFLECTS && request != 0 ? request : site;
      states[slot] = request << REQUEST | named << SITE | (kind == DYNAMIC_SITE ? DYNAMIC : mode);
    } else {
      boolean resumes = mode == DYNAMIC && kind == HANDS_OVER;
      states[slot] = states[slot] & ~MODE | (resumes ? RECORDING : mode);
    }
  }

  public static void leave(long saved) {
    if (isOn) {
      states[slot(Thread.currentThread())] = saved & ~(MODE << OWN_MODE);
    }
  }

  /** What the JVM calls on a new thread comes from the site that starts it. */
  public static void starting(Thread thread) {
    if (isOn) {
      states[slot(thread)] = states[slot(Thread.currentThread())];
    }
  }

  public static void finish() throws IOException {
    isOn = false;
    FileOutputStream file = new FileOutputStream(System.getProperty("flowthrough.calls"));
    try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(file))) {
      for (long call : calls) {
        if (call != 0) {
          out.writeLong(call);
        }
      }
    }
  }

  private static int slot(Thread thread) {
    for (int slot = 0; slot < threadCount; slot++) {
      if (threads[slot] == thread) {
        return slot;
      }
    }
    synchronized (threads) {
      threads[threadCount] = thread;
      return threadCount++;
    }
  }

  private static void record(long call) {
    for (int index = (int) (call * 0x9E3779B97F4A7C15L >>> 43); calls[index] != call; ) {
      if (calls[index] != 0) {
        index = index + 1 & calls.length - 1;
        continue;
      }
      synchronized (calls) {
        if (calls[index] == 0) {
          calls[index] = call;
        }
      }
    }
  }
}
