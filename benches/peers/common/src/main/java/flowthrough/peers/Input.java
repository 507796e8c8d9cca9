package flowthrough.peers;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** The classes of a jar, of a folder, or of a module of the running JDK. */
public final class Input implements Closeable {
  private static final String MODULE_PREFIX = "jrt:";
  private static final String CLASS_SUFFIX = ".class";

  private final String argument;
  private final FileSystem archive;
  private final SortedMap<String, Path> classFiles = new TreeMap<>();

  private Input(String argument, FileSystem archive, Path root) throws IOException {
    this.argument = argument;
    this.archive = archive;
    try (Stream<Path> files = Files.walk(root)) {
      files.filter(Files::isRegularFile).forEach(file -> add(root.relativize(file), file));
    }
    if (classFiles.isEmpty()) {
      throw new IOException(argument + ": holds no class files");
    }
  }

  /** Opens a jar, a folder or {@code jrt:MODULE}. */
  public static Input open(String argument) throws IOException {
    if (argument.startsWith(MODULE_PREFIX)) {
      FileSystem image = FileSystems.newFileSystem(URI.create("jrt:/"), Map.of());
      String module = argument.substring(MODULE_PREFIX.length());
      return new Input(argument, image, image.getPath("/modules", module));
    }
    Path path = Path.of(argument);
    if (!Files.exists(path)) {
      throw new NoSuchFileException(argument);
    }
    if (Files.isDirectory(path)) {
      return new Input(argument, null, path);
    }
    try {
      FileSystem jar = FileSystems.newFileSystem(path);
      return new Input(argument, jar, jar.getPath("/"));
    } catch (ProviderNotFoundException | ZipException failure) {
      throw new IOException(argument + ": is not a jar or a folder", failure);
    }
  }

  private void add(Path relative, Path file) {
    String name = relative.toString().replace(relative.getFileSystem().getSeparator(), ".");
    if (name.endsWith(CLASS_SUFFIX)
        && !name.startsWith("META-INF.")
        && !name.equals("module-info.class")) {
      classFiles.put(name.substring(0, name.length() - CLASS_SUFFIX.length()), file);
    }
  }

  /** Leaves a class out of {@link #classNames()}. It stays on the class path. */
  public void exclude(String className) {
    if (classFiles.remove(className) == null) {
      throw new UsageException(argument + " has no class " + className);
    }
  }

  /** Returns the binary names of the classes, sorted. */
  public List<String> classNames() {
    return List.copyOf(classFiles.keySet());
  }

  /** Returns what a class path needs beside the JDK to hold these classes. */
  public Optional<String> classPathEntry() {
    return argument.startsWith(MODULE_PREFIX) ? Optional.empty() : Optional.of(argument);
  }

  /** Returns the class file of one of {@link #classNames()}. */
  public byte[] read(String className) throws IOException {
    return Files.readAllBytes(classFiles.get(className));
  }

  @Override
  public void close() throws IOException {
    if (archive != null) {
      archive.close();
    }
  }
}
