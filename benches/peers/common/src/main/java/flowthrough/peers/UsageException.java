package flowthrough.peers;

/** A command line that the harness does not understand. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception with a message for the user. */
  public UsageException(String message) {
    super(message);
  }
}
