import java.io.*;
import java.nio.*;
import java.nio.charset.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** Programs that combine features as real code does. Each that leaks is followed by a look-alike that does not. */
class Idioms extends Marker {
    static class Item { String name, note = "clean"; Item(String name) { this.name = name; } String name() { return name; } }

    static class Fluent {
        static class Request {
            final Map<String, List<String>> headers = new TreeMap<>();
            Request header(String name, String value) { headers.computeIfAbsent(name, it -> new ArrayList<>()).add(value); return this; }
            String render() { StringBuilder out = new StringBuilder(); headers.forEach((k, v) -> out.append(k).append(v)); return out.toString(); }
        }
        public static void main(String[] arguments) throws Exception {
            Request first = new Request().header("a", source()).header("b", "x"), second = new Request().header("a", "x");
            sink(first.render());
        }
    }

    static class FluentSafe {
        static class Request {
            final Map<String, List<String>> headers = new TreeMap<>();
            Request header(String name, String value) { headers.computeIfAbsent(name, it -> new ArrayList<>()).add(value); return this; }
            String render() { StringBuilder out = new StringBuilder(); headers.forEach((k, v) -> out.append(k).append(v)); return out.toString(); }
        }
        public static void main(String[] arguments) throws Exception {
            Request first = new Request().header("a", source()).header("b", "x"), second = new Request().header("a", "x");
            sink(second.render());
        }
    }

    static class Events {
        static class Bus {
            final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
            void fire(String event) { for (Consumer<String> it : listeners) it.accept(event); }
        }
        public static void main(String[] arguments) throws Exception {
            Bus first = new Bus(), second = new Bus();
            first.listeners.add(it -> sink(it));
            second.listeners.add(it -> it.length());
            first.fire(source());
            second.fire("clean");
        }
    }

    static class EventsSafe {
        static class Bus {
            final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
            void fire(String event) { for (Consumer<String> it : listeners) it.accept(event); }
        }
        public static void main(String[] arguments) throws Exception {
            Bus first = new Bus(), second = new Bus();
            first.listeners.add(it -> sink(it));
            second.listeners.add(it -> it.length());
            second.fire(source());
            first.fire("clean");
        }
    }

    static class Grouping {
        public static void main(String[] arguments) throws Exception {
            Map<Integer, List<Item>> groups = Stream.of(new Item(source()), new Item("b")).collect(Collectors.groupingBy(it -> it.name.length()));
            for (List<Item> group : groups.values()) sink(group.get(0).name);
        }
    }

    static class GroupingSafe {
        public static void main(String[] arguments) throws Exception {
            Map<Integer, List<Item>> groups = Stream.of(new Item(source()), new Item("b")).collect(Collectors.groupingBy(it -> it.name.length()));
            for (List<Item> group : groups.values()) sink(group.get(0).note);
        }
    }

    static class ToMap {
        public static void main(String[] arguments) throws Exception {
            Map<String, Item> byNote = List.of(new Item(source())).stream().collect(Collectors.toMap(it -> it.note, Function.identity()));
            sink(byNote.get("clean").name);
        }
    }

    static class ToMapSafe {
        public static void main(String[] arguments) throws Exception {
            Map<String, Item> byNote = List.of(new Item(source())).stream().collect(Collectors.toMap(it -> it.note, Function.identity()));
            sink(byNote.get("clean").note);
        }
    }

    static class Chain {
        public static void main(String[] arguments) throws Exception {
            sink(CompletableFuture.supplyAsync(Marker::source).thenApply(String::trim).thenCompose(it -> CompletableFuture.completedFuture(it)).join());
        }
    }

    static class ChainSafe {
        public static void main(String[] arguments) throws Exception {
            sink(CompletableFuture.supplyAsync(Marker::source).thenApply(String::trim).thenCompose(it -> CompletableFuture.completedFuture("clean")).join());
        }
    }

    static class Composed {
        public static void main(String[] arguments) throws Exception {
            Function<String, String> trim = String::trim, both = trim.andThen(it -> it + "!");
            sink(both.apply(source()));
        }
    }

    static class ComposedSafe {
        public static void main(String[] arguments) throws Exception {
            Function<String, String> trim = String::trim, both = trim.andThen(it -> "!");
            sink(both.apply(source()));
        }
    }

    static class Regex {
        public static void main(String[] arguments) throws Exception {
            Matcher first = Pattern.compile("(\\w+)").matcher(source()), second = Pattern.compile("(\\w+)").matcher("clean");
            StringBuffer out = new StringBuffer();
            while (first.find()) first.appendReplacement(out, "<$1>");
            sink(out);
        }
    }

    static class RegexSafe {
        public static void main(String[] arguments) throws Exception {
            Matcher first = Pattern.compile("(\\w+)").matcher(source()), second = Pattern.compile("(\\w+)").matcher("clean");
            StringBuffer out = new StringBuffer();
            while (second.find()) second.appendReplacement(out, "<$1>");
            sink(out);
        }
    }

    static class Copying {
        static byte[] drain(InputStream in) throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            byte[] buffer = new byte[4];
            for (int n; (n = in.read(buffer)) > 0; ) out.write(buffer, 0, n);
            return out.toByteArray();
        }
        public static void main(String[] arguments) throws Exception {
            byte[] first = drain(new ByteArrayInputStream(source().getBytes())), second = drain(new ByteArrayInputStream("clean".getBytes()));
            sink(new String(first, "UTF-8"));
        }
    }

    static class CopyingSafe {
        static byte[] drain(InputStream in) throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            byte[] buffer = new byte[4];
            for (int n; (n = in.read(buffer)) > 0; ) out.write(buffer, 0, n);
            return out.toByteArray();
        }
        public static void main(String[] arguments) throws Exception {
            byte[] first = drain(new ByteArrayInputStream(source().getBytes())), second = drain(new ByteArrayInputStream("clean".getBytes()));
            sink(new String(second, "UTF-8"));
        }
    }

    static class Buffers {
        public static void main(String[] arguments) throws Exception {
            ByteBuffer first = ByteBuffer.allocate(16), second = ByteBuffer.allocate(16);
            first.put(source().getBytes()).flip();
            second.put("clean".getBytes()).flip();
            sink(StandardCharsets.UTF_8.decode(first).toString());
        }
    }

    static class BuffersSafe {
        public static void main(String[] arguments) throws Exception {
            ByteBuffer first = ByteBuffer.allocate(16), second = ByteBuffer.allocate(16);
            first.put(source().getBytes()).flip();
            second.put("clean".getBytes()).flip();
            sink(StandardCharsets.UTF_8.decode(second).toString());
        }
    }

    static class Serialized {
        static class Note implements Serializable { String text; }
        public static void main(String[] arguments) throws Exception {
            Note note = new Note();
            note.text = source();
            source();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(note); }
            sink(((Note) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).text);
        }
    }

    static class SerializedSafe {
        static class Note implements Serializable { String text; }
        public static void main(String[] arguments) throws Exception {
            Note note = new Note();
            note.text = "clean";
            source();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(note); }
            sink(((Note) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).text);
        }
    }

    static class OwnIterable {
        static class Once implements Iterable<String> {
            String value;
            Once(String value) { this.value = value; }
            public Iterator<String> iterator() {
                return new Iterator<>() {
                    boolean done;
                    public boolean hasNext() { return !done; }
                    public String next() { done = true; return value; }
                };
            }
        }
        public static void main(String[] arguments) throws Exception {
            Once first = new Once(source()), second = new Once("clean");
            sink(String.join(",", first));
        }
    }

    static class OwnIterableSafe {
        static class Once implements Iterable<String> {
            String value;
            Once(String value) { this.value = value; }
            public Iterator<String> iterator() {
                return new Iterator<>() {
                    boolean done;
                    public boolean hasNext() { return !done; }
                    public String next() { done = true; return value; }
                };
            }
        }
        public static void main(String[] arguments) throws Exception {
            Once first = new Once(source()), second = new Once("clean");
            sink(String.join(",", second));
        }
    }

    static class OwnStream {
        static class Tap extends OutputStream {
            final StringBuilder seen = new StringBuilder();
            public void write(int it) { seen.append((char) it); }
        }
        public static void main(String[] arguments) throws Exception {
            Tap first = new Tap(), second = new Tap();
            new PrintStream(first, true).println(source());
            new PrintStream(second, true).println("clean");
            sink(first.seen);
        }
    }

    static class OwnStreamSafe {
        static class Tap extends OutputStream {
            final StringBuilder seen = new StringBuilder();
            public void write(int it) { seen.append((char) it); }
        }
        public static void main(String[] arguments) throws Exception {
            Tap first = new Tap(), second = new Tap();
            new PrintStream(first, true).println(source());
            new PrintStream(second, true).println("clean");
            sink(second.seen);
        }
    }

    static class Context {
        static final ThreadLocal<String> USER = new ThreadLocal<>(), LOCALE = ThreadLocal.withInitial(() -> "clean");
        public static void main(String[] arguments) throws Exception {
            USER.set(source());
            sink(USER.get());
        }
    }

    static class ContextSafe {
        static final ThreadLocal<String> USER = new ThreadLocal<>(), LOCALE = ThreadLocal.withInitial(() -> "clean");
        public static void main(String[] arguments) throws Exception {
            USER.set(source());
            sink(LOCALE.get());
        }
    }

    static class Producer {
        public static void main(String[] arguments) throws Exception {
            BlockingQueue<String> first = new LinkedBlockingQueue<>(), second = new LinkedBlockingQueue<>(List.of("clean"));
            Thread consumer = new Thread(() -> { try { sink(first.take()); } catch (InterruptedException error) { } });
            consumer.start();
            first.put(source());
            consumer.join();
        }
    }

    static class ProducerSafe {
        public static void main(String[] arguments) throws Exception {
            BlockingQueue<String> first = new LinkedBlockingQueue<>(), second = new LinkedBlockingQueue<>(List.of("clean"));
            Thread consumer = new Thread(() -> { try { sink(second.take()); } catch (InterruptedException error) { } });
            consumer.start();
            first.put(source());
            consumer.join();
        }
    }

    static class Reflective {
        public static String pick(String first, String second) { return first; }
        public static void main(String[] arguments) throws Exception {
            sink(Reflective.class.getMethod("pick", String.class, String.class).invoke(null, source(), "clean"));
        }
    }

    static class ReflectiveSafe {
        public static String pick(String first, String second) { return second; }
        public static void main(String[] arguments) throws Exception {
            sink(ReflectiveSafe.class.getMethod("pick", String.class, String.class).invoke(null, source(), "clean"));
        }
    }

    static class Sorting {
        public static void main(String[] arguments) throws Exception {
            List<Item> items = new ArrayList<>(List.of(new Item(source()), new Item("b")));
            items.sort(Comparator.comparing(it -> { sink(it.name); return it.name; }));
        }
    }

    static class SortingSafe {
        public static void main(String[] arguments) throws Exception {
            List<Item> items = new ArrayList<>(List.of(new Item(source()), new Item("b")));
            items.sort(Comparator.comparing(it -> { sink(it.note); return it.name; }));
        }
    }

    static class Natural {
        static class Key implements Comparable<Key> {
            String text = source(), label = "clean";
            public int compareTo(Key other) { sink(other.text); return 0; }
        }
        public static void main(String[] arguments) throws Exception {
            new TreeSet<Key>().add(new Key());
        }
    }

    static class NaturalSafe {
        static class Key implements Comparable<Key> {
            String text = source(), label = "clean";
            public int compareTo(Key other) { sink(other.label); return 0; }
        }
        public static void main(String[] arguments) throws Exception {
            new TreeSet<Key>().add(new Key());
        }
    }

    static class Cause {
        static void work(String it) { throw new IllegalArgumentException(it); }
        public static void main(String[] arguments) throws Exception {
            try {
                try { work(source()); } catch (IllegalArgumentException error) { throw new IOException("failed", error); }
            } catch (IOException error) { sink(error.getCause().getMessage()); }
        }
    }

    static class CauseSafe {
        static void work(String it) { throw new IllegalArgumentException("clean"); }
        public static void main(String[] arguments) throws Exception {
            try {
                try { work(source()); } catch (IllegalArgumentException error) { throw new IOException("failed", error); }
            } catch (IOException error) { sink(error.getCause().getMessage()); }
        }
    }

    static class Parsed {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            try { Integer.parseInt(text); } catch (NumberFormatException error) { sink(error.getMessage()); }
        }
    }

    static class ParsedSafe {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            try { Integer.parseInt("clean"); } catch (NumberFormatException error) { sink(error.getMessage()); }
        }
    }

    static class Cloned {
        static class Form implements Cloneable {
            String[][] cells = new String[2][2], spare = {{"clean"}};
            Form copy() throws Exception { return (Form) clone(); }
        }
        public static void main(String[] arguments) throws Exception {
            Form form = new Form();
            form.cells[0][0] = source();
            sink(form.copy().cells.clone()[0][0]);
        }
    }

    static class ClonedSafe {
        static class Form implements Cloneable {
            String[][] cells = new String[2][2], spare = {{"clean"}};
            Form copy() throws Exception { return (Form) clone(); }
        }
        public static void main(String[] arguments) throws Exception {
            Form form = new Form();
            form.cells[0][0] = source();
            sink(form.copy().spare.clone()[0][0]);
        }
    }

    static class Visitor {
        interface Node { <T> T accept(Visit<T> visit); }
        interface Visit<T> { T leaf(String it); T pair(Node left, Node right); }
        static Node leaf(String it) { return new Node() { public <T> T accept(Visit<T> visit) { return visit.leaf(it); } }; }
        static Node pair(Node left, Node right) { return new Node() { public <T> T accept(Visit<T> visit) { return visit.pair(left, right); } }; }
        static class Show implements Visit<String> {
            public String leaf(String it) { return it; }
            public String pair(Node left, Node right) { return left.accept(this) + right.accept(this); }
        }
        public static void main(String[] arguments) throws Exception {
            Node first = pair(leaf("a"), pair(leaf(source()), leaf("b"))), second = pair(leaf("a"), leaf("b"));
            first.accept(new Show());
            sink(first.accept(new Show()));
        }
    }

    static class VisitorSafe {
        interface Node { <T> T accept(Visit<T> visit); }
        interface Visit<T> { T leaf(String it); T pair(Node left, Node right); }
        static Node leaf(String it) { return new Node() { public <T> T accept(Visit<T> visit) { return visit.leaf(it); } }; }
        static Node pair(Node left, Node right) { return new Node() { public <T> T accept(Visit<T> visit) { return visit.pair(left, right); } }; }
        static class Show implements Visit<String> {
            public String leaf(String it) { return it; }
            public String pair(Node left, Node right) { return left.accept(this) + right.accept(this); }
        }
        public static void main(String[] arguments) throws Exception {
            Node first = pair(leaf("a"), pair(leaf(source()), leaf("b"))), second = pair(leaf("a"), leaf("b"));
            first.accept(new Show());
            sink(second.accept(new Show()));
        }
    }

    static class Singleton {
        enum Registry { INSTANCE; final Properties values = new Properties(), defaults = new Properties(); }
        public static void main(String[] arguments) throws Exception {
            Registry.INSTANCE.values.load(new StringReader("user=" + source()));
            sink(Registry.valueOf("INSTANCE").values.getProperty("user", "clean"));
        }
    }

    static class SingletonSafe {
        enum Registry { INSTANCE; final Properties values = new Properties(), defaults = new Properties(); }
        public static void main(String[] arguments) throws Exception {
            Registry.INSTANCE.values.load(new StringReader("user=" + source()));
            sink(Registry.valueOf("INSTANCE").defaults.getProperty("user", "clean"));
        }
    }

    static class Tokens {
        public static void main(String[] arguments) throws Exception {
            StringTokenizer first = new StringTokenizer("a " + source()), second = new StringTokenizer("a b");
            Scanner scanner = new Scanner(Collections.list(first).toString());
            while (scanner.hasNext()) sink(java.net.URLEncoder.encode(scanner.next(), "UTF-8"));
        }
    }

    static class TokensSafe {
        public static void main(String[] arguments) throws Exception {
            StringTokenizer first = new StringTokenizer("a " + source()), second = new StringTokenizer("a b");
            Scanner scanner = new Scanner(Collections.list(second).toString());
            while (scanner.hasNext()) sink(java.net.URLEncoder.encode(scanner.next(), "UTF-8"));
        }
    }

    static class NestedOverwrite {
        static class Session { Item user = new Item("nobody"); }
        public static void main(String[] arguments) throws Exception {
            Session session = new Session();
            session.user.name = source();
            session.user.note = "clean";
            sink(session.user.name);
        }
    }

    static class NestedOverwriteSafe {
        static class Session { Item user = new Item("nobody"); }
        public static void main(String[] arguments) throws Exception {
            Session session = new Session();
            session.user.name = source();
            session.user.name = "clean";
            sink(session.user.name);
        }
    }

    static class Proxied {
        interface Service { void call(String first); }
        public static void main(String[] arguments) throws Exception {
            Service service = (Service) java.lang.reflect.Proxy.newProxyInstance(Service.class.getClassLoader(), new Class<?>[] {Service.class},
                (proxy, method, values) -> { sink(values[0]); return null; });
            String text = source();
            service.call(text);
        }
    }

    static class ProxiedSafe {
        interface Service { void call(String first); }
        public static void main(String[] arguments) throws Exception {
            Service service = (Service) java.lang.reflect.Proxy.newProxyInstance(Service.class.getClassLoader(), new Class<?>[] {Service.class},
                (proxy, method, values) -> { sink(values[0]); return null; });
            String text = source();
            service.call("clean");
        }
    }
}
