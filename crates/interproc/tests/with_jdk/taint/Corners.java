import java.io.*;
import java.nio.*;
import java.nio.charset.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** Programs aimed at what the summaries of the JDK assume. One whose name ends in Safe does not leak. */
class Corners extends Marker {
    static class TypedArray {
        record Item(String name) {}
        public static void main(String[] arguments) throws Exception {
            Item[] items = Stream.of(new Item(source())).toArray(Item[]::new);
            sink(Arrays.copyOf(items, 1)[0].name());
        }
    }

    static class TypedArraySafe {
        record Item(String name, String note) {}
        public static void main(String[] arguments) throws Exception {
            sink(Stream.of(new Item(source(), "a")).toArray(Item[]::new)[0].note());
        }
    }

    static class Narrowed {
        record Item(String name) {}
        public static void main(String[] arguments) throws Exception {
            ArrayList<Item> items = (ArrayList<Item>) Stream.of(new Item(source())).collect(Collectors.toList());
            sink(items.get(0).name());
        }
    }

    static class Largest {
        record Item(String name, int size) {}
        public static void main(String[] arguments) throws Exception {
            sink(Stream.of(new Item(source(), 1)).collect(Collectors.maxBy(Comparator.comparingInt(Item::size))).get().name());
        }
    }

    static class FirstOfTwo {
        public static void main(String[] arguments) throws Exception {
            Consumer<String> first = it -> sink(it);
            first.andThen(it -> {}).accept(source());
        }
    }

    static class FirstOrder {
        public static void main(String[] arguments) throws Exception {
            Comparator<String> first = (left, right) -> { sink(left + right); return 0; };
            new ArrayList<>(List.of(source(), "b")).sort(first.thenComparing(String::length));
        }
    }

    static class Multiplied {
        public static void main(String[] arguments) throws Exception {
            sink(Stream.of("a").<String>mapMulti((it, out) -> out.accept(source())).toList());
        }
    }

    static class Forked {
        static class Task extends RecursiveTask<String> { protected String compute() { return source(); } }
        public static void main(String[] arguments) throws Exception {
            sink(new ForkJoinPool(1).invoke(new Task()));
        }
    }

    static class ForkedSafe {
        static class Task extends RecursiveTask<String> { protected String compute() { return escape(source()); } }
        public static void main(String[] arguments) throws Exception {
            sink(new ForkJoinPool(1).submit(new Task()).get());
        }
    }

    static class OwnList {
        static class Single extends AbstractList<String> { public int size() { return 1; } public String get(int index) { return source(); } }
        public static void main(String[] arguments) throws Exception {
            List<String> list = new Single();
            for (String it : list) sink(it);
            for (String it : new ArrayList<>(list)) sink(it);
        }
    }

    static class OwnMap {
        static class Single extends AbstractMap<String, String> { public Set<Map.Entry<String, String>> entrySet() { return Set.of(Map.entry("k", source())); } }
        public static void main(String[] arguments) throws Exception {
            Map<String, String> map = new Single();
            sink(map.get("k"));
            sink(new HashMap<>(map).get("k"));
        }
    }

    static class OwnIterator {
        public static void main(String[] arguments) throws Exception {
            Iterator<String> endless = new Iterator<>() { public boolean hasNext() { return true; } public String next() { return source(); } };
            sink(StreamSupport.stream(Spliterators.spliteratorUnknownSize(endless, 0), false).findFirst().get());
        }
    }

    static class OwnWriter {
        static class Log extends Writer { public void flush() {} public void close() {}
            public void write(char[] text, int start, int count) { sink(new String(text, start, count)); } }
        public static void main(String[] arguments) throws Exception {
            Appendable out = new Log();
            out.append(source());
        }
    }

    static class CloneCleaned {
        static class Draft implements Cloneable { String text; Draft copy() throws Exception { return (Draft) clone(); } }
        public static void main(String[] arguments) throws Exception {
            Draft draft = new Draft();
            draft.text = source();
            draft.copy().text = "clean";
            sink(draft.text);
        }
    }

    static class ArrayCleaned {
        public static void main(String[] arguments) throws Exception {
            String[] words = {source()}, copy = words.clone();
            copy[0] = "clean";
            sink(words[0]);
        }
    }

    static class Shuffled {
        public static void main(String[] arguments) throws Exception {
            String[] words = {"z", source()};
            Arrays.asList(words).sort(null);
            sink(words[0]);
        }
    }

    static class FailedTask {
        public static void main(String[] arguments) throws Exception {
            ExecutorService pool = Executors.newSingleThreadExecutor();
            Future<String> result = pool.submit(() -> { throw new IOException(source()); });
            pool.shutdown();
            try { result.get(); } catch (ExecutionException error) {
                sink(error.getCause().getMessage());
            }
        }
    }

    static class FailedStage {
        public static void main(String[] arguments) throws Exception {
            sink(CompletableFuture.<String>supplyAsync(() -> { throw new IllegalStateException(source()); }).thenApply(it -> "a").exceptionally(Throwable::getMessage).join());
        }
    }

    static class Absent {
        static class Missing extends Exception { final String key; Missing(String key) { this.key = key; } }
        public static void main(String[] arguments) throws Exception {
            try { Optional.empty().orElseThrow(() -> new Missing(source())); } catch (Missing error) {
                sink(error.key);
            }
        }
    }

    static class Combined {
        record Item(String name) {}
        public static void main(String[] arguments) throws Exception {
            CompletableFuture<Item> other = CompletableFuture.completedFuture(new Item(source()));
            sink(CompletableFuture.completedFuture("a").thenCombine(other, (text, item) -> item.name()).join());
        }
    }

    static class Swapped {
        record Item(String name) {}
        public static void main(String[] arguments) throws Exception {
            AtomicReferenceArray<Item> slots = new AtomicReferenceArray<>(1);
            slots.compareAndSet(0, null, new Item(source()));
            sink(slots.get(0).name());
        }
    }

    static class Constants {
        enum Level { LOW; String label; }
        public static void main(String[] arguments) throws Exception {
            Level.LOW.label = source();
            for (Level level : EnumSet.of(Level.LOW)) sink(level.label);
        }
    }

    static class Bound {
        static class Bean { String name; }
        public static void main(String[] arguments) throws Exception {
            Bean bean = new Bean();
            for (java.lang.reflect.Field field : Bean.class.getDeclaredFields()) field.set(bean, source());
            sink(bean.name);
        }
    }

    static class Dumped {
        static class Bean { String name = source(); }
        public static void main(String[] arguments) throws Exception {
            for (java.lang.reflect.Field field : Bean.class.getDeclaredFields()) sink(field.get(new Bean()));
        }
    }

    static class BoundSafe {
        static class Bean { String name, note = "a"; }
        public static void main(String[] arguments) throws Exception {
            Bean bean = new Bean();
            Bean.class.getDeclaredField("name").set(bean, source());
            sink(bean.note);
        }
    }

    static class BackingArray {
        public static void main(String[] arguments) throws Exception {
            ByteBuffer buffer = ByteBuffer.allocate(16);
            byte[] bytes = buffer.array();
            buffer.put(source().getBytes());
            sink(new String(bytes));
        }
    }

    static class Piped {
        public static void main(String[] arguments) throws Exception {
            PipedWriter out = new PipedWriter();
            PipedReader in = new PipedReader();
            in.connect(out);
            out.write(source() + "\n");
            sink(new BufferedReader(in).readLine());
        }
    }

    static class Defaults {
        public static void main(String[] arguments) throws Exception {
            Properties defaults = new Properties(), settings = new Properties(defaults);
            defaults.setProperty("k", source());
            sink(settings.getProperty("k"));
        }
    }

    static class Property {
        public static void main(String[] arguments) throws Exception {
            System.setProperty("corner", source());
            sink(System.getProperty("corner"));
        }
    }

    static class SetOfMap {
        public static void main(String[] arguments) throws Exception {
            Map<String, Boolean> map = new HashMap<>();
            Collections.newSetFromMap(map).add(source());
            sink(map.keySet());
        }
    }
}
