import java.io.*;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import javax.servlet.http.HttpServletRequest;

/** Handlers for the starter rules. A comment names the kind of each flow, and the other calls are safe. */
public class Shop {
    private javax.sql.DataSource database;

    public void queries(HttpServletRequest request) throws Exception {
        String name = request.getParameter("name");
        try (Connection connection = database.getConnection(); Statement statement = connection.createStatement()) {
            statement.executeQuery("select * from t where n = '" + name + "'"); // sql-injection
            statement.executeQuery("select * from t");
            statement.executeUpdate("delete from t where i = " + Integer.parseInt(name));
            statement.execute("select " + statement.enquoteLiteral(name));
            statement.addBatch(String.format("drop table %s", request.getParameterMap().get("t")[0])); // sql-injection
            connection.prepareCall("call " + request.getHeaders("h").nextElement()); // sql-injection
            PreparedStatement prepared = connection.prepareStatement("select * from t where n = ?");
            prepared.setString(1, name);
            prepared.executeQuery();
            for (var cookie : request.getCookies()) connection.prepareStatement(cookie.getValue()); // sql-injection
        }
    }

    public void commands(HttpServletRequest request) throws Exception {
        String host = request.getParameter("host");
        Runtime.getRuntime().exec(new String[] {"sh", "-c", "ping " + host}); // command-injection
        Runtime.getRuntime().exec(new String[] {"date"});
        Runtime.getRuntime().exec("ping " + UUID.fromString(host));
        Runtime.getRuntime().exec("run", new String[] {host}); // command-injection
        List<String> words = new ArrayList<>(List.of("ping"));
        words.add(host);
        new ProcessBuilder(words); // command-injection
        new ProcessBuilder().command("ping", host); // command-injection
        new ProcessBuilder("date").start();
        ProcessBuilder later = new ProcessBuilder("ping");
        later.command().add(host);
        later.start(); // command-injection
        new ProcessBuilder(new String(request.getInputStream().readAllBytes())); // command-injection
    }

    public void files(HttpServletRequest request) throws Exception {
        String name = request.getParameter("file");
        Path base = Path.of("data");
        new FileInputStream(new File("data", name)); // path-injection
        new FileInputStream(new File("data", new File(name).getName()));
        new FileWriter("log").write(name);
        new File(request.getServletPath()).delete(); // path-injection
        Files.readString(base.resolve(name).normalize()); // path-injection
        Files.readString(base.resolve(Path.of(name).getFileName()));
        Files.writeString(base.resolve("log"), name);
        Files.copy(request.getInputStream(), base.resolve("upload"));
        Files.copy(InputStream.nullInputStream(), Paths.get("data", name)); // path-injection
        Files.find(Path.of(name), 1, (path, attributes) -> true); // path-injection
        Files.createSymbolicLink(base, Path.of(name)); // path-injection
        File.createTempFile("abc", null, new File(name)); // path-injection
        new Scanner(Path.of(name)); // path-injection
        new Scanner(name);
        new java.util.zip.ZipFile(name); // path-injection
        new java.util.jar.JarFile(name); // path-injection
        new Formatter(name); // path-injection
    }

    public void sessions(HttpServletRequest request) throws Exception {
        request.getSession().setAttribute("file", request.getParameter("file"));
        new FileReader((String) request.getSession().getAttribute("file")); // path-injection
    }
}
