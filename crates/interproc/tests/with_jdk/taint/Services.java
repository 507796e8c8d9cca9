import java.io.*;
import java.nio.*;
import java.nio.charset.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** Code of services, on more of the JDK. A program whose name ends in Safe does not leak. */
class Services extends Marker {
    static class Repository {
        interface Store<T> { void save(T item); Optional<T> find(Predicate<T> test); }
        static class Memory<T> implements Store<T> { final Map<Long, T> rows = new ConcurrentHashMap<>(); final AtomicLong next = new AtomicLong();
            public void save(T item) { rows.put(next.incrementAndGet(), item); } public Optional<T> find(Predicate<T> test) { return rows.values().stream().filter(test).findAny(); } }
        public static void main(String[] arguments) throws Exception {
            Store<String[]> store = new Memory<>();
            store.save(new Form().read("a").split(","));
            store.find(it -> true).map(it -> it[0]).ifPresent(Marker::sink);
        }
    }

    static class RepositoriesSafe {
        static class Memory<T> { final List<T> rows = new ArrayList<>(); void save(T item) { rows.add(item); } List<T> all() { return Collections.unmodifiableList(rows); } }
        public static void main(String[] arguments) throws Exception {
            Memory<String> users = new Memory<>(), roles = new Memory<>();
            users.save(source());
            roles.save("admin");
            sink(roles.all());
        }
    }

    static class Memoized {
        static <T> Supplier<T> once(Supplier<T> make) { Object[] box = {null}; return () -> { if (box[0] == null) box[0] = make.get(); @SuppressWarnings("unchecked") T it = (T) box[0]; return it; }; }
        public static void main(String[] arguments) throws Exception {
            sink(once(Marker::source).get());
        }
    }

    static class MappedGroupsSafe {
        record User(String team, String name, String secret) {}
        public static void main(String[] arguments) throws Exception {
            sink(Stream.of(new User("t", "n", source())).collect(Collectors.groupingBy(User::team, Collectors.mapping(User::name, Collectors.joining(",")))));
        }
    }

    static class SortedEntries {
        public static void main(String[] arguments) throws Exception {
            Map<String, Long> counts = Arrays.stream(source().split(" ")).collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
            sink(counts.entrySet().stream().sorted(Map.Entry.<String, Long>comparingByValue().reversed()).map(Map.Entry::getKey).findFirst().get());
        }
    }

    static class IdentitySafe {
        public static void main(String[] arguments) throws Exception {
            Function<String, String> same = Function.identity();
            same.apply(source());
            sink(same.apply("a"));
        }
    }

    static class Reduced {
        record Note(String text) { Note and(Note other) { return new Note(text + other.text); } }
        public static void main(String[] arguments) throws Exception {
            sink(Stream.of("a", source()).parallel().collect(Collectors.reducing(new Note(""), Note::new, Note::and)).text());
        }
    }

    static class ValidatedSafe {
        public static void main(String[] arguments) throws Exception {
            Predicate<String> valid = Predicate.not(String::isBlank);
            List<String> kept = new ArrayList<>();
            for (String it : List.of("a", "b")) if (valid.test(source())) kept.add(it);
            sink(kept);
        }
    }

    static class Negated {
        public static void main(String[] arguments) throws Exception {
            Predicate<String> logged = it -> { sink(it); return true; };
            Stream.of(source()).anyMatch(Predicate.not(logged).or(String::isEmpty));
        }
    }

    static class EmptiedSafe {
        public static void main(String[] arguments) throws Exception {
            StringBuilder line = new StringBuilder();
            line.append(source());
            line.setLength(0);
            sink(line.append("a").toString());
        }
    }

    static class Scheduled {
        public static void main(String[] arguments) throws Exception {
            CountDownLatch done = new CountDownLatch(1);
            List<String> shared = Collections.synchronizedList(new ArrayList<>());
            Timer timer = new Timer(true);
            timer.schedule(new TimerTask() { public void run() { shared.add(source()); done.countDown(); } }, 1);
            done.await();
            sink(shared);
        }
    }

    static class SubstringSafe {
        record Header(String name, String value) { static Header of(String value) { return new Header("Host", value); } }
        public static void main(String[] arguments) throws Exception {
            List<Header> headers = new LinkedList<>();
            headers.add(Header.of(source()));
            headers.sort(Comparator.comparing(Header::value));
            headers.forEach(it -> sink(it.name()));
        }
    }

    static class Completions {
        record Page(String body) {}
        public static void main(String[] arguments) throws Exception {
            CompletionService<Page> service = new ExecutorCompletionService<>(Runnable::run);
            service.submit(() -> new Page(source()));
            sink(service.take().get().body());
        }
    }

    static class HandledSafe {
        public static void main(String[] arguments) throws Exception {
            sink(CompletableFuture.completedFuture(source()).handle((text, error) -> "done").join());
        }
    }

    static class Logged {
        public static void main(String[] arguments) throws Exception {
            java.util.logging.Logger logger = java.util.logging.Logger.getAnonymousLogger();
            logger.setUseParentHandlers(false);
            logger.addHandler(new java.util.logging.Handler() { public void flush() {} public void close() {}
                public void publish(java.util.logging.LogRecord entry) { sink(entry.getMessage()); } });
            logger.info(source());
        }
    }

    static class CollectedSafe {
        record User(String name, String secret) {}
        public static void main(String[] arguments) throws Exception {
            List<String> names = Stream.of(new User("a", source())).collect(ArrayList::new, (all, it) -> all.add(it.name()), ArrayList::addAll);
            sink(names);
        }
    }

    static class Observed {
        public static void main(String[] arguments) throws Exception {
            java.beans.PropertyChangeSupport support = new java.beans.PropertyChangeSupport("bean");
            support.addPropertyChangeListener(event -> sink(event.getNewValue()));
            support.firePropertyChange("name", "a", source());
        }
    }

    static class OrElseSafe {
        public static void main(String[] arguments) throws Exception {
            Map<String, List<String>> groups = new HashMap<>();
            groups.computeIfAbsent(source(), it -> new ArrayList<>()).add("a");
            for (List<String> group : groups.values()) sink(group);
        }
    }

    static class Parsed {
        public static void main(String[] arguments) throws Exception {
            org.w3c.dom.Document page = javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new org.xml.sax.InputSource(new StringReader("<a>" + source() + "</a>")));
            sink(page.getDocumentElement().getTextContent());
        }
    }

    static class ReplacedSafe {
        public static void main(String[] arguments) throws Exception {
            sink(Pattern.compile(",").splitAsStream("a,b").map(it -> it.equals(source()) ? "same" : it).collect(Collectors.toCollection(TreeSet::new)));
        }
    }

    static class Indexed {
        record Cell(String text) {}
        public static void main(String[] arguments) throws Exception {
            List<Cell> cells = List.of(new Cell(source()));
            sink(IntStream.range(0, 1).mapToObj(cells::get).collect(Collectors.toMap(it -> 1, it -> it, (a, b) -> a, LinkedHashMap::new)).values().iterator().next().text());
        }
    }

    static class SuperSafe {
        static class Base { String text; Base(String text) { this.text = text; } String show() { return text; } }
        static class Hidden extends Base { Hidden(String text) { super(escape(text)); } String show() { return "[" + super.show() + "]"; } }
        public static void main(String[] arguments) throws Exception {
            new Base(source()).show();
            sink(new Hidden(source()).show());
        }
    }

    static class OwnCollection {
        static class Names extends ArrayList<String> { public boolean add(String name) { return super.add(name.trim() + source()); } }
        public static void main(String[] arguments) throws Exception {
            List<String> names = new Names();
            Collections.addAll(names, "a");
            sink(names.get(0));
        }
    }

    static class DefaultSafe {
        interface Named { String name(); default String label() { return "name " + name(); } }
        public static void main(String[] arguments) throws Exception {
            Named first = Marker::source, second = () -> "b";
            first.label();
            sink(second.label());
        }
    }

    static class OwnSequence {
        record Lazy(Supplier<String> text) implements CharSequence { public int length() { return 6; } public char charAt(int at) { return text.get().charAt(at); }
            public CharSequence subSequence(int from, int to) { return this; } public String toString() { return "lazy"; } }
        public static void main(String[] arguments) throws Exception {
            sink(new StringBuilder().append(new Lazy(Marker::source), 0, 6));
        }
    }

    static class ThreadsSafe {
        public static void main(String[] arguments) throws Exception {
            String[] results = new String[2];
            Thread first = new Thread(() -> results[0] = source()), second = new Thread(() -> results[1] = "b");
            first.start();
            second.start();
            second.join();
            sink(results[1]);
        }
    }

    static class Sequenced {
        public static void main(String[] arguments) throws Exception {
            Vector<InputStream> parts = new Vector<>(List.of(new ByteArrayInputStream(source().getBytes())));
            char[] text = new char[6];
            new InputStreamReader(new SequenceInputStream(parts.elements())).read(text);
            sink(CharBuffer.wrap(text).toString());
        }
    }

    static class MessageSafe {
        public static void main(String[] arguments) throws Exception {
            try { Integer.parseInt(source()); } catch (NumberFormatException error) {
                sink(new IllegalArgumentException("not a number", error).getMessage());
            }
        }
    }

    static class Updated {
        static class Slot { volatile String text; }
        public static void main(String[] arguments) throws Exception {
            Slot slot = new Slot();
            java.lang.invoke.MethodHandles.lookup().findVarHandle(Slot.class, "text", String.class).set(slot, source());
            sink(slot.text);
        }
    }

    static class ReturnedSafe {
        static String pick(String first, String second, int depth) { return depth == 0 ? second : pick(first + "x", second, depth - 1); }
        public static void main(String[] arguments) throws Exception {
            sink(pick(source(), "b", 3));
        }
    }
}
