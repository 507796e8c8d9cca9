package flowthrough.judge;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the class files of a folder, a jar or {@code jrt:MODULE}. */
final class ClassFiles {
    private ClassFiles() {}

    /** By relative path, without {@code module-info} and what is under {@code META-INF}. */
    static SortedMap<String, byte[]> read(String source) throws IOException {
        if (source.startsWith("jrt:")) {
            FileSystem image = FileSystems.getFileSystem(URI.create("jrt:/"));
            return under(image.getPath("/modules", source.substring("jrt:".length())));
        }
        Path path = Path.of(source);
        if (Files.isDirectory(path)) {
            return under(path);
        }
        try (FileSystem jar = FileSystems.newFileSystem(path)) {
            return under(jar.getPath("/"));
        }
    }

    static String className(String path) {
        return path.substring(0, path.length() - ".class".length()).replace('/', '.');
    }

    private static SortedMap<String, byte[]> under(Path root) throws IOException {
        SortedMap<String, byte[]> classes = new TreeMap<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.toList()) {
                String path = root.relativize(file).toString();
                if (path.endsWith(".class") && !path.startsWith("META-INF") && !path.equals("module-info.class")) {
                    classes.put(path, Files.readAllBytes(file));
                }
            }
        }
        return classes;
    }
}
