import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Links each class in the first folder, with the others as libraries, and prints each error. */
public class Verify {
    public static void main(String[] folders) throws Exception {
        URL[] path = new URL[folders.length];
        for (int i = 0; i < path.length; i++) {
            path[i] = Path.of(folders[i]).toUri().toURL();
        }
        ClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
        Path root = Path.of(folders[0]);
        int count = 0;
        for (Path file : Files.walk(root).sorted().toList()) {
            String name = root.relativize(file).toString().replace(java.io.File.separatorChar, '.');
            if (name.endsWith(".class") && !name.endsWith("module-info.class")) {
                try {
                    Class.forName(name.substring(0, name.length() - 6), false, loader).getConstructors();
                    count++;
                } catch (LinkageError error) {
                    System.out.println(name + ": " + error.toString().replace('\n', ' '));
                }
            }
        }
        System.out.println(count + " verified");
    }
}
