import java.io.*;
import java.nio.*;
import java.nio.charset.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** Everyday code, written without a look at the analysis. A program whose name ends in Safe does not leak. */
class Everyday extends Marker {
    static class RecordText {
        record Address(String street, int number) {}
        record Person(String name, Address address) {}
        public static void main(String[] arguments) throws Exception {
            sink("person: " + new Person("a", new Address(source(), 1)));
        }
    }

    static class RecordWitherSafe {
        record User(String name, String role) { User withName(String other) { return new User(other, role); } }
        public static void main(String[] arguments) throws Exception {
            sink(new User(source(), "guest").withName("nobody").name());
        }
    }

    static class Template {
        abstract static class Job { protected String input; abstract String work(); final void run(Input form) { input = form.read("q"); new Database().run("main", work()); } }
        static class Trim extends Job { String work() { return input.strip(); } }
        public static void main(String[] arguments) throws Exception {
            new Trim().run(new Form());
        }
    }

    static class StrategySafe {
        interface Policy { String apply(String text); }
        static class Keep implements Policy { public String apply(String text) { return text; } }
        static class Drop implements Policy { public String apply(String text) { return "none"; } }
        static class Service { final Policy policy; Service(Policy policy) { this.policy = policy; } String handle(String text) { return policy.apply(text); } }
        public static void main(String[] arguments) throws Exception {
            new Service(new Keep()).handle(source());
            sink(new Service(new Drop()).handle(source()));
        }
    }

    static class Built {
        static class Mail { final List<String> to; Mail(Builder from) { to = List.copyOf(from.to); } }
        static class Builder { final Set<String> to = new LinkedHashSet<>(); Builder to(String... all) { Collections.addAll(to, all); return this; } }
        public static void main(String[] arguments) throws Exception {
            new Database().run("main", String.join(",", new Mail(new Builder().to("a", new Form().read("to"))).to));
        }
    }

    static class BuiltSafe {
        static class Query { String table, filter; }
        static class Builder { String table, filter; Builder table(String it) { table = it; return this; } Builder filter(String it) { filter = it; return this; }
            Query build() { Query query = new Query(); query.table = table; query.filter = filter; return query; } }
        public static void main(String[] arguments) throws Exception {
            Query query = new Builder().table("users").filter(new Form().read("f")).build();
            new Database().run(query.filter, query.table);
        }
    }

    static class Tree {
        static class Node { Node left, right; String key; Node(String key) { this.key = key; } }
        static Node insert(Node at, String key) { if (at == null) return new Node(key); if (key.compareTo(at.key) < 0) at.left = insert(at.left, key); else at.right = insert(at.right, key); return at; }
        static void walk(Node at, Consumer<String> visit) { if (at != null) { walk(at.left, visit); visit.accept(at.key); walk(at.right, visit); } }
        public static void main(String[] arguments) throws Exception {
            Node root = null;
            for (String key : new String[] {"m", "c", source()}) root = insert(root, key);
            StringJoiner joiner = new StringJoiner("/");
            walk(root, joiner::add);
            sink(joiner);
        }
    }

    static class LinkedSafe {
        static class Link { String label, secret; Link next; Link(String label, String secret, Link next) { this.label = label; this.secret = secret; this.next = next; } }
        static String labels(Link at) { return at == null ? "" : at.label + labels(at.next); }
        public static void main(String[] arguments) throws Exception {
            sink(labels(new Link("a", source(), new Link("b", source(), null))));
        }
    }

    static class Holder {
        static class Settings { static final Properties ALL = new Properties(); static { ALL.setProperty("home", source()); } }
        public static void main(String[] arguments) throws Exception {
            sink(Settings.ALL.getProperty("home", "none"));
        }
    }

    static class StaticsSafe {
        static String current, fallback = "default";
        static void remember(String text) { current = text; }
        static void reset() { current = fallback; }
        public static void main(String[] arguments) throws Exception {
            remember(source());
            reset();
            sink(current);
        }
    }

    static class Grid {
        public static void main(String[] arguments) throws Exception {
            String[][] grid = new String[2][2];
            String[] row = grid[1];
            Arrays.fill(row, source());
            sink(Arrays.stream(grid).flatMap(Arrays::stream).filter(Objects::nonNull).findFirst().orElseThrow());
        }
    }

    static class VarargsSafe {
        static String join(String... parts) { StringBuilder all = new StringBuilder(); for (String part : parts) all.append(part); return all.toString(); }
        public static void main(String[] arguments) throws Exception {
            String logged = join("user ", source());
            sink(join("select ", "1"));
        }
    }

    static class Cause {
        static void parse(String text) { try { throw new IOException("bad " + text); } catch (IOException error) { throw new UncheckedIOException("failed", error); } }
        public static void main(String[] arguments) throws Exception {
            try { parse(source()); } catch (RuntimeException error) {
                sink(error.getCause().getMessage());
            }
        }
    }

    static class CaughtSafe {
        static class Refused extends Exception { final String input; Refused(String input) { super("refused"); this.input = input; } }
        public static void main(String[] arguments) throws Exception {
            try { throw new Refused(source()); } catch (Refused error) {
                sink(error.getMessage());
            }
        }
    }

    static class Resource {
        static class Batch implements AutoCloseable { final Deque<String> pending = new ArrayDeque<>();
            public void close() { while (!pending.isEmpty()) sink(pending.pollLast()); } }
        public static void main(String[] arguments) throws Exception {
            try (Batch batch = new Batch()) { batch.pending.push(source()); }
        }
    }

    static class InnerSafe {
        String name;
        class View { String show() { return "<" + name + ">"; } }
        public static void main(String[] arguments) throws Exception {
            InnerSafe first = new InnerSafe(), second = new InnerSafe();
            first.name = source();
            second.name = "b";
            first.new View().show();
            sink(second.new View().show());
        }
    }

    static class OwnIterable {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            Iterable<String> once = () -> new Iterator<>() { boolean done; public boolean hasNext() { return !done; } public String next() { done = true; return text; } };
            List<String> all = new ArrayList<>();
            once.forEach(all::add);
            sink(all.get(0));
        }
    }

    static class AnonymousSafe {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            Supplier<String> loud = new Supplier<>() { public String get() { return text; } }, quiet = new Supplier<>() { public String get() { return text.isEmpty() ? "empty" : "full"; } };
            loud.get();
            sink(quiet.get());
        }
    }

    static class Pipeline {
        public static void main(String[] arguments) throws Exception {
            List<UnaryOperator<String>> steps = List.of(String::trim, it -> it + "!", String::toLowerCase);
            Function<String, String> all = Function.identity();
            for (UnaryOperator<String> step : steps) all = all.andThen(step);
            sink(all.apply(source()));
        }
    }

    static class EscapedStreamSafe {
        public static void main(String[] arguments) throws Exception {
            sink(Stream.of(source(), "b").map(Marker::escape).collect(Collectors.joining(",")));
        }
    }

    static class Grouped {
        record Sale(String city, String item) {}
        public static void main(String[] arguments) throws Exception {
            Map<String, Set<String>> items = Stream.of(new Sale("x", source())).collect(Collectors.groupingBy(Sale::city, TreeMap::new, Collectors.mapping(Sale::item, Collectors.toSet())));
            for (String item : items.get("x")) sink(item);
        }
    }

    static class ProjectedSafe {
        record Account(String id, String password) {}
        public static void main(String[] arguments) throws Exception {
            List<Account> accounts = List.of(new Account("a", source()), new Account("b", source()));
            sink(accounts.stream().map(Account::id).sorted().toList());
        }
    }

    static class Maybe {
        public static void main(String[] arguments) throws Exception {
            Optional.<String>empty().or(() -> Optional.ofNullable(new Form().read("a"))).flatMap(it -> Optional.of(it + "x"))
                .ifPresentOrElse(it -> sink(it), () -> {});
        }
    }

    static class MaybeSafe {
        public static void main(String[] arguments) throws Exception {
            sink(Optional.of(source()).filter(it -> !it.isEmpty()).map(it -> "present").orElse("absent"));
        }
    }

    static class Merged {
        public static void main(String[] arguments) throws Exception {
            Map<String, String> map = new HashMap<>();
            map.put("k", "a");
            map.merge("k", source(), String::concat);
            Map<String, String> inverse = new TreeMap<>();
            for (Map.Entry<String, String> entry : map.entrySet()) inverse.put(entry.getValue(), entry.getKey());
            sink(inverse.keySet().iterator().next());
        }
    }

    static class KeysSafe {
        public static void main(String[] arguments) throws Exception {
            Map<String, String> map = new LinkedHashMap<>();
            map.put("name", source());
            for (Map.Entry<String, String> entry : map.entrySet()) sink(entry.getKey());
        }
    }

    static class EntryWritten {
        public static void main(String[] arguments) throws Exception {
            Map<String, String> map = new HashMap<>(Map.of("k", "v"));
            for (Map.Entry<String, String> entry : map.entrySet()) entry.setValue(source());
            sink(map.get("k"));
        }
    }

    static class CountedSafe {
        public static void main(String[] arguments) throws Exception {
            Map<String, Integer> counts = new HashMap<>();
            counts.merge(source(), 1, Integer::sum);
            sink(counts.values());
        }
    }

    static class Views {
        public static void main(String[] arguments) throws Exception {
            List<String> list = new ArrayList<>(List.of("a", "b")), view = Collections.unmodifiableList(list);
            ListIterator<String> cursor = list.subList(0, 1).listIterator();
            cursor.next();
            cursor.set(source());
            sink(view.get(0));
        }
    }

    static class CopySafe {
        public static void main(String[] arguments) throws Exception {
            List<String> list = new ArrayList<>(List.of("a")), copy = new ArrayList<>(list);
            list.add(source());
            sink(copy.get(0));
        }
    }

    static class Sorted {
        public static void main(String[] arguments) throws Exception {
            NavigableSet<String> set = new TreeSet<>(Comparator.comparing(String::length).reversed());
            set.add(source());
            PriorityQueue<String> queue = new PriorityQueue<>(set.descendingSet());
            sink(Collections.max(Arrays.asList(queue.toArray(String[]::new))));
        }
    }

    static class QueuesSafe {
        static <T> Deque<T> queueOf(T first) { Deque<T> queue = new ArrayDeque<>(); queue.offer(first); return queue; }
        public static void main(String[] arguments) throws Exception {
            Deque<String> input = queueOf(source()), output = queueOf("done");
            input.poll();
            sink(output.peek());
        }
    }

    static class Replaced {
        public static void main(String[] arguments) throws Exception {
            Matcher matcher = Pattern.compile("\\{(\\w+)}").matcher("hello {name}");
            StringBuffer out = new StringBuffer();
            while (matcher.find()) matcher.appendReplacement(out, Matcher.quoteReplacement(source()));
            sink(matcher.appendTail(out));
        }
    }

    static class PatternSafe {
        public static void main(String[] arguments) throws Exception {
            Pattern word = Pattern.compile("\\w+");
            boolean valid = word.matcher(source()).matches();
            Matcher other = word.matcher("fixed");
            if (valid && other.find()) sink(other.group());
        }
    }

    static class Encoded {
        public static void main(String[] arguments) throws Exception {
            byte[] packed = Base64.getEncoder().encode(source().getBytes(StandardCharsets.UTF_8));
            ByteBuffer buffer = ByteBuffer.allocate(64);
            buffer.put(Base64.getDecoder().decode(packed)).flip();
            sink(StandardCharsets.UTF_8.decode(buffer).toString());
        }
    }

    static class FormatSafe {
        public static void main(String[] arguments) throws Exception {
            String logged = String.format("user %s", source());
            sink(String.format("%s of %d", "page", 3));
        }
    }

    static class CodePoints {
        public static void main(String[] arguments) throws Exception {
            sink(source().chars().map(Character::toLowerCase).collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append).toString());
        }
    }

    static class BuildersSafe {
        static void line(StringBuilder out, String text) { out.append(text).append('\n'); }
        public static void main(String[] arguments) throws Exception {
            StringBuilder log = new StringBuilder(), page = new StringBuilder();
            line(log, source());
            line(page, "title");
            sink(page.toString());
        }
    }

    static class Printed {
        public static void main(String[] arguments) throws Exception {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(bytes, "UTF-8")))) { out.printf("%s%n", source()); }
            try (Scanner in = new Scanner(new ByteArrayInputStream(bytes.toByteArray()))) {
                sink(in.nextLine());
            }
        }
    }

    static class ReadersSafe {
        public static void main(String[] arguments) throws Exception {
            BufferedReader first = new BufferedReader(new StringReader(source())), second = new BufferedReader(new StringReader("fixed"));
            first.readLine();
            sink(second.readLine());
        }
    }

    static class Transferred {
        public static void main(String[] arguments) throws Exception {
            StringWriter out = new StringWriter();
            new BufferedReader(new CharArrayReader(source().toCharArray())).transferTo(out);
            sink(out.getBuffer().substring(0));
        }
    }

    static class WritersSafe {
        public static void main(String[] arguments) throws Exception {
            StringWriter log = new StringWriter(), page = new StringWriter();
            new PrintWriter(log).println(source());
            new PrintWriter(page).println("fixed");
            sink(page.toString());
        }
    }

    static class Accumulated {
        public static void main(String[] arguments) throws Exception {
            AtomicReference<List<String>> state = new AtomicReference<>(List.of());
            state.updateAndGet(old -> Stream.concat(old.stream(), Stream.of(source())).toList());
            sink(state.get().get(0));
        }
    }

    static class AtomicsSafe {
        public static void main(String[] arguments) throws Exception {
            AtomicReference<String> first = new AtomicReference<>("a"), second = new AtomicReference<>("b");
            first.compareAndSet("a", source());
            sink(second.getAndSet("c"));
        }
    }

    static class Context {
        static class Session { String user; }
        static final ThreadLocal<Session> CURRENT = ThreadLocal.withInitial(Session::new);
        static void logIn(Input form) { CURRENT.get().user = form.read("user"); }
        public static void main(String[] arguments) throws Exception {
            logIn(new Form());
            sink(CURRENT.get().user);
        }
    }

    static class ContextSafe {
        static final ThreadLocal<String> USER = new ThreadLocal<>(), LOCALE = new ThreadLocal<>();
        public static void main(String[] arguments) throws Exception {
            USER.set(source());
            LOCALE.set("en");
            sink(LOCALE.get());
        }
    }

    static class Pool {
        public static void main(String[] arguments) throws Exception {
            ExecutorService pool = Executors.newFixedThreadPool(1);
            List<Callable<String>> tasks = List.of(() -> "a", Marker::source);
            for (Future<String> result : pool.invokeAll(tasks)) sink(result.get());
            pool.shutdown();
        }
    }

    static class PoolSafe {
        public static void main(String[] arguments) throws Exception {
            ExecutorService pool = Executors.newSingleThreadExecutor();
            Future<String> first = pool.submit(() -> source()), second = pool.submit(() -> "fixed");
            first.get();
            sink(second.get());
            pool.shutdown();
        }
    }

    static class Promised {
        public static void main(String[] arguments) throws Exception {
            CompletableFuture<String> promise = new CompletableFuture<>();
            CompletableFuture<Void> done = promise.thenCombine(CompletableFuture.completedFuture("x"), (a, b) -> a + b)
                .thenAccept(it -> sink(it));
            promise.complete(source());
            done.join();
        }
    }

    static class PromisedSafe {
        public static void main(String[] arguments) throws Exception {
            sink(CompletableFuture.supplyAsync(Marker::source).thenApply(Marker::escape).join());
        }
    }

    static class Worker {
        public static void main(String[] arguments) throws Exception {
            BlockingQueue<String> queue = new LinkedBlockingQueue<>();
            Thread worker = new Thread(() -> { try { sink(queue.take()); } catch (InterruptedException error) { return; } });
            worker.start();
            queue.put(source());
            worker.join();
        }
    }

    static class SetterSafe {
        static class Bean { private String value; String getValue() { return value; } void setValue(String value) { this.value = value; } }
        public static void main(String[] arguments) throws Exception {
            Bean bean = new Bean();
            bean.setValue(source());
            bean.setValue(escape(bean.getValue()));
            sink(bean.getValue());
        }
    }

    static class Events {
        enum Topic { LOGIN, LOGOUT }
        static class Bus { final Map<Topic, List<Consumer<Object>>> listeners = new EnumMap<>(Topic.class);
            void on(Topic topic, Consumer<Object> listener) { listeners.computeIfAbsent(topic, it -> new CopyOnWriteArrayList<>()).add(listener); }
            void fire(Topic topic, Object event) { listeners.getOrDefault(topic, List.of()).forEach(it -> it.accept(event)); } }
        public static void main(String[] arguments) throws Exception {
            Bus bus = new Bus();
            bus.on(Topic.LOGIN, event -> sink(event));
            bus.fire(Topic.LOGIN, source());
        }
    }

    static class EarlySafe {
        public static void main(String[] arguments) throws Exception {
            List<String> names = new LinkedList<>();
            names.add("a");
            sink(names.toString());
            names.add(source());
        }
    }

    static class Cloned {
        static class Draft implements Cloneable { ArrayList<String> lines = new ArrayList<>(); Draft copy() throws Exception { return (Draft) clone(); } }
        public static void main(String[] arguments) throws Exception {
            Draft draft = new Draft(), copy = draft.copy();
            copy.lines.add(source());
            sink(draft.lines);
        }
    }

    static class SwapSafe {
        static class Pair<A, B> { final A first; final B second; Pair(A first, B second) { this.first = first; this.second = second; } Pair<B, A> swap() { return new Pair<>(second, first); } }
        public static void main(String[] arguments) throws Exception {
            sink(new Pair<>(source(), "b").swap().first);
        }
    }

    static class Visitor {
        sealed interface Term permits Text, Both {}
        record Text(String text) implements Term {}
        record Both(Term left, Term right) implements Term {}
        static void print(Term term, Appendable out) throws IOException { if (term instanceof Text it) out.append(it.text()); else if (term instanceof Both it) { print(it.left(), out); print(it.right(), out); } }
        public static void main(String[] arguments) throws Exception {
            Writer out = new CharArrayWriter();
            print(new Both(new Text("a"), new Both(new Text(source()), new Text("b"))), out);
            sink(out.toString());
        }
    }

    static class AllowedSafe {
        static final Map<String, String> COLUMNS = Map.of("n", "name", "d", "date");
        public static void main(String[] arguments) throws Exception {
            String choice = new Form().read("sort");
            String order = switch (choice) { case "up" -> "asc"; default -> "desc"; };
            new Database().run("main", "order by " + COLUMNS.getOrDefault(choice, "id") + " " + order);
        }
    }

    static class Located {
        public static void main(String[] arguments) throws Exception {
            java.net.URI address = java.net.URI.create("file:/data?name=" + java.net.URLEncoder.encode(source(), StandardCharsets.UTF_8));
            StringTokenizer tokens = new StringTokenizer(address.getQuery(), "=");
            tokens.nextToken();
            sink(java.text.MessageFormat.format("name {0}", java.nio.file.Path.of("a").resolve(tokens.nextToken()).getFileName()));
        }
    }

    static class FinallyEscapedSafe {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            try { Integer.parseInt(text); } catch (NumberFormatException error) { text = "invalid " + text; } finally { text = escape(text); }
            sink(text);
        }
    }
}
