package library;

/** Stands for a library that may be absent when the program runs. */
public class Plugin {
    public static class Special extends Plugin {}
}
