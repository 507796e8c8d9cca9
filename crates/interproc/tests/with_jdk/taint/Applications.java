import java.io.*;
import java.nio.*;
import java.nio.charset.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** Patterns of larger applications. A program whose name ends in Safe does not leak. */
class Applications extends Marker {
    static class Interpreter {
        interface Node { Object evaluate(Map<String, Object> scope); }
        static Node variable(String name) { return scope -> scope.get(name); }
        static Node let(String name, Node value, Node body) { return scope -> { Map<String, Object> inner = new HashMap<>(scope); inner.put(name, value.evaluate(scope)); return body.evaluate(inner); }; }
        public static void main(String[] arguments) throws Exception {
            sink(let("x", scope -> source(), let("y", variable("x"), variable("y"))).evaluate(Map.of()));
        }
    }

    static class DecoratedSafe {
        interface Text { String get(); }
        record Plain(String get) implements Text {}
        record Upper(Text inner) implements Text { public String get() { return inner.get().toUpperCase(); } }
        public static void main(String[] arguments) throws Exception {
            new Upper(new Plain(source())).get();
            sink(new Upper(new Upper(new Plain("a"))).get());
        }
    }

    static class Evicted {
        public static void main(String[] arguments) throws Exception {
            Map<String, String> cache = new LinkedHashMap<>() { protected boolean removeEldestEntry(Map.Entry<String, String> eldest) {
                sink(eldest.getValue());
                return false; } };
            cache.put("k", source());
        }
    }

    static class ClearedSafe {
        public static void main(String[] arguments) throws Exception {
            List<String> names = new ArrayList<>();
            names.add(source());
            names = new ArrayList<>();
            names.add("a");
            sink(names);
        }
    }

    static class Hashed {
        record Key(String name) { public int hashCode() { sink(name); return 0; } }
        public static void main(String[] arguments) throws Exception {
            new HashSet<Key>().add(new Key(source()));
        }
    }

    static class IndexSafe {
        public static void main(String[] arguments) throws Exception {
            List<String> words = List.of("a", "b");
            sink(words.get(source().length() % 2) + source().isEmpty());
        }
    }

    static class Compared {
        static class Key { String name; public int hashCode() { return 0; } public boolean equals(Object other) { sink(((Key) other).name); return false; } }
        public static void main(String[] arguments) throws Exception {
            Key key = new Key();
            key.name = source();
            new ArrayList<>(List.of(key)).contains(new Key());
        }
    }

    static class ToMapSafe {
        record User(String id, String secret) {}
        public static void main(String[] arguments) throws Exception {
            Map<String, User> users = Stream.of(new User("a", source())).collect(Collectors.toMap(User::id, it -> it));
            sink(users.get("a").id());
        }
    }

    static class FlatGroups {
        record Tag(String text) {}
        record Post(String author, List<Tag> tags) {}
        public static void main(String[] arguments) throws Exception {
            Map<String, List<Tag>> tags = Stream.of(new Post("a", List.of(new Tag(source())))).collect(Collectors.groupingBy(Post::author, Collectors.flatMapping(it -> it.tags().stream(), Collectors.toList())));
            sink(tags.get("a").get(0).text());
        }
    }

    static class MapKeysSafe {
        record User(String id, String secret) {}
        public static void main(String[] arguments) throws Exception {
            sink(Stream.of(new User("a", source())).collect(Collectors.toMap(User::id, User::secret)).keySet());
        }
    }

    static class Racing {
        record Reply(String text) {}
        public static void main(String[] arguments) throws Exception {
            sink(((Reply) CompletableFuture.anyOf(CompletableFuture.supplyAsync(() -> new Reply(source()))).join()).text());
        }
    }

    static class ResetSafe {
        public static void main(String[] arguments) throws Exception {
            StringBuilder line = new StringBuilder(source());
            line = new StringBuilder("a").insert(0, 'b').reverse();
            sink(line);
        }
    }

    static class Suppressed {
        static class Door implements AutoCloseable { public void close() { throw new IllegalStateException(source()); } }
        public static void main(String[] arguments) throws Exception {
            try (Door door = new Door()) { throw new IOException(); } catch (IOException error) {
                sink(error.getSuppressed()[0].getMessage());
            }
        }
    }

    static class ChainedSafe {
        public static void main(String[] arguments) throws Exception {
            Function<String, String> trim = String::trim;
            sink(trim.andThen(Marker::escape).apply(source()));
        }
    }

    static class Uncaught {
        public static void main(String[] arguments) throws Exception {
            Thread thread = new Thread(() -> { throw new IllegalStateException(source()); });
            thread.setUncaughtExceptionHandler((it, error) -> sink(error.getMessage()));
            thread.start();
            thread.join();
        }
    }

    static class TwoChainsSafe {
        public static void main(String[] arguments) throws Exception {
            Function<String, String> trim = String::trim, both = trim.andThen(String::toUpperCase);
            both.apply(source());
            sink(both.apply("a"));
        }
    }

    static class Joined {
        static class Task extends RecursiveTask<String> { protected String compute() { return source(); } }
        public static void main(String[] arguments) throws Exception {
            Task task = new Task();
            new ForkJoinPool(1).execute(task);
            sink(task.join());
        }
    }

    static class EnumSafe {
        enum Mode { RAW { String show(String it) { return it; } }, HIDDEN { String show(String it) { return "*"; } }; abstract String show(String it); }
        public static void main(String[] arguments) throws Exception {
            Mode.RAW.show(source());
            sink(Mode.HIDDEN.show(source()));
        }
    }

    static class Nested {
        static class Item { final String name = source(); public String toString() { return name; } }
        public static void main(String[] arguments) throws Exception {
            sink("all: " + Map.of(new Item(), List.of(Optional.of("a"))));
        }
    }

    static class RowsSafe {
        static class Row { final Map<String, String> cells = new HashMap<>(); }
        public static void main(String[] arguments) throws Exception {
            Row row = new Row();
            row.cells.put("name", source());
            row.cells.put("id", "1");
            sink(row.cells.get("id"));
        }
    }

    static class Curried {
        public static void main(String[] arguments) throws Exception {
            Function<String, Function<String, Supplier<String>>> join = left -> right -> () -> left + right;
            BiFunction<String, String, String> call = (left, right) -> join.apply(left).apply(right).get();
            sink(call.andThen(StringBuilder::new).apply("a", source()));
        }
    }

    static class LoopSafe {
        static class Slot { String text; }
        public static void main(String[] arguments) throws Exception {
            for (int round = 0; round < 2; round++) { Slot slot = new Slot(); slot.text = source(); slot.text = "a";
                sink(slot.text);
            }
        }
    }

    static class Filled {
        static void fill(Collection<? super char[]> out) { char[] letters = new char[6]; out.add(letters); source().getChars(0, 6, letters, 0); }
        public static void main(String[] arguments) throws Exception {
            Stack<char[]> stack = new Stack<>();
            fill(stack);
            sink(String.valueOf(stack.pop()));
        }
    }

    static class PeekedSafe {
        public static void main(String[] arguments) throws Exception {
            List<String> log = new ArrayList<>();
            sink(Stream.of(source()).peek(log::add).map(String::length).map(it -> "n" + it).toList());
        }
    }

    static class Gathered {
        record Item(String name) {}
        public static void main(String[] arguments) throws Exception {
            List<Item> items = Stream.of(new Item(source())).collect(Collectors.collectingAndThen(Collectors.toList(), Collections::unmodifiableList));
            sink(items.get(0).name());
        }
    }

    static class PartsSafe {
        public static void main(String[] arguments) throws Exception {
            String[] pair = {source(), "b"};
            String first = pair[0], second = pair[1];
            sink(second.repeat(first.length()));
        }
    }

    static class OwnCollector {
        record Item(String name) {}
        public static void main(String[] arguments) throws Exception {
            Deque<Item> items = Stream.of(new Item(source())).collect(Collector.of(ArrayDeque::new, ArrayDeque::push, (left, right) -> left));
            sink(items.peek().name());
        }
    }

    static class BranchesSafe {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            if (arguments.length > 0) text = escape(text); else text = "none";
            sink(text);
        }
    }

    static class Zipped {
        public static void main(String[] arguments) throws Exception {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (DataOutputStream out = new DataOutputStream(new java.util.zip.GZIPOutputStream(bytes))) { out.writeUTF(source()); }
            sink(new DataInputStream(new java.util.zip.GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray()))).readUTF());
        }
    }

    static class ConsoleSafe {
        public static void main(String[] arguments) throws Exception {
            System.err.print(source().substring(0, 0));
            sink(Objects.toString(System.lineSeparator()) + Collections.emptyList() + Optional.empty().orElse("a"));
        }
    }
}
