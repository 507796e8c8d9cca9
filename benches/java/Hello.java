/** The smallest whole program, whose call graph is nearly all the JDK's. */
public class Hello {
  public static void main(String[] arguments) {
    System.out.println("Hello, world");
  }
}
