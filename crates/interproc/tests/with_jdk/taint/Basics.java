import java.io.*;
import java.nio.*;
import java.nio.charset.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** Programs for each feature of the language and the JDK that data goes through. Each that leaks is followed by a look-alike that does not. */
class Basics extends Marker {
    static class Box { String value; Box next; void set(String it) { value = it; } String get() { return value; } }
    static class Pair { String left, right; Pair(String left, String right) { this.left = left; this.right = right; } }

    static class Local {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            sink(text);
        }
    }

    static class LocalSafe {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            text = "clean";
            sink(text);
        }
    }

    static class Order {
        public static void main(String[] arguments) throws Exception {
            String text = "clean";
            for (int i = 0; i < 2; i++) {
                
                sink(text);
                text = source();
            }
        }
    }

    static class OrderSafe {
        public static void main(String[] arguments) throws Exception {
            String text = "clean";
            for (int i = 0; i < 2; i++) {
                text = "again";
                sink(text);
                text = source();
            }
        }
    }

    static class Helper {
        static String same(String it) { return it; }
        public static void main(String[] arguments) throws Exception {
            String first = same(source()), second = same("clean");
            sink(first);
        }
    }

    static class HelperSafe {
        static String same(String it) { return it; }
        public static void main(String[] arguments) throws Exception {
            String first = same(source()), second = same("clean");
            sink(second);
        }
    }

    static class Recursion {
        static String pad(String it, int n) { return n == 0 ? it : pad(" " + it, n - 1); }
        public static void main(String[] arguments) throws Exception {
            String first = pad(source(), 3), second = pad("clean", 3);
            sink(first);
        }
    }

    static class RecursionSafe {
        static String pad(String it, int n) { return n == 0 ? it : pad(" " + it, n - 1); }
        public static void main(String[] arguments) throws Exception {
            String first = pad(source(), 3), second = pad("clean", 3);
            sink(second);
        }
    }

    static class Field {
        public static void main(String[] arguments) throws Exception {
            Pair pair = new Pair(source(), "clean");
            sink(pair.left);
        }
    }

    static class FieldSafe {
        public static void main(String[] arguments) throws Exception {
            Pair pair = new Pair(source(), "clean");
            sink(pair.right);
        }
    }

    static class Overwrite {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box();
            box.value = "clean";
            box.value = source();
            sink(box.value);
        }
    }

    static class OverwriteSafe {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box();
            box.value = source();
            box.value = "clean";
            sink(box.value);
        }
    }

    static class OverwriteBySetter {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box();
            box.set("clean");
            box.set(source());
            sink(box.get());
        }
    }

    static class OverwriteBySetterSafe {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box();
            box.set(source());
            box.set("clean");
            sink(box.get());
        }
    }

    static class SinkFirst {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box();
            box.set(source());
            sink(box.get());
            box.set(source());
        }
    }

    static class SinkFirstSafe {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box();
            sink(box.get());
            box.set(source());
        }
    }

    static class TwoBoxes {
        public static void main(String[] arguments) throws Exception {
            Box first = new Box(), second = new Box();
            first.set(source());
            second.set("clean");
            sink(first.get());
        }
    }

    static class TwoBoxesSafe {
        public static void main(String[] arguments) throws Exception {
            Box first = new Box(), second = new Box();
            first.set(source());
            second.set("clean");
            sink(second.get());
        }
    }

    static class Factory {
        static Box make() { return new Box(); }
        public static void main(String[] arguments) throws Exception {
            Box first = make(), second = make();
            first.value = source();
            sink(first.value);
        }
    }

    static class FactorySafe {
        static Box make() { return new Box(); }
        public static void main(String[] arguments) throws Exception {
            Box first = make(), second = make();
            first.value = source();
            sink(second.value);
        }
    }

    static class AliasBefore {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box(), other = new Box(), holder = new Box();
            holder.next = box;
            box.value = source();
            sink(holder.next.value);
        }
    }

    static class AliasBeforeSafe {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box(), other = new Box(), holder = new Box();
            holder.next = other;
            box.value = source();
            sink(holder.next.value);
        }
    }

    static class AliasAfter {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box(), other = new Box(), holder = new Box();
            box.value = source();
            holder.next = box;
            sink(holder.next.value);
        }
    }

    static class AliasAfterSafe {
        public static void main(String[] arguments) throws Exception {
            Box box = new Box(), other = new Box(), holder = new Box();
            box.value = source();
            holder.next = other;
            sink(holder.next.value);
        }
    }

    static class AliasedParameters {
        static void use(Box written, Box read) {
            written.value = source();
            sink(read.value);
        }
        public static void main(String[] arguments) throws Exception {
            Box box = new Box();
            use(box, box);
        }
    }

    static class AliasedParametersSafe {
        static void use(Box written, Box read) {
            written.value = source();
            sink(read.value);
        }
        public static void main(String[] arguments) throws Exception {
            Box box = new Box();
            use(box, new Box());
        }
    }

    static class DeepPath {
        static Box wrap(Box inner) { Box box = new Box(); box.next = inner; return box; }
        public static void main(String[] arguments) throws Exception {
            Box box = wrap(wrap(wrap(wrap(wrap(wrap(wrap(new Box())))))));
            box.next.next.next.next.next.next.next.value = source();
            sink(box.next.next.next.next.next.next.next.value);
        }
    }

    static class DeepPathSafe {
        static Box wrap(Box inner) { Box box = new Box(); box.next = inner; return box; }
        public static void main(String[] arguments) throws Exception {
            Box box = wrap(wrap(wrap(wrap(wrap(wrap(wrap(new Box())))))));
            box.next.next.next.next.next.next.next.value = source();
            sink(box.next.next.next.next.next.next.value);
        }
    }

    static class Static {
        static String kept;
        static void show() { sink(kept); }
        public static void main(String[] arguments) throws Exception {
            kept = source();
            show();
        }
    }

    static class StaticSafe {
        static String kept;
        static void show() { sink(kept); }
        public static void main(String[] arguments) throws Exception {
            kept = source();
            kept = "clean";
            show();
        }
    }

    static class Initializer {
        static class Settings { static String user = source(), home = String.valueOf(1); }
        public static void main(String[] arguments) throws Exception {
            sink(Settings.user);
        }
    }

    static class InitializerSafe {
        static class Settings { static String user = source(), home = String.valueOf(1); }
        public static void main(String[] arguments) throws Exception {
            sink(Settings.home);
        }
    }

    static class Array {
        public static void main(String[] arguments) throws Exception {
            String[] first = {source()}, second = {"clean"}, copy = new String[1];
            System.arraycopy(first, 0, copy, 0, 1);
            sink(copy[0]);
        }
    }

    static class ArraySafe {
        public static void main(String[] arguments) throws Exception {
            String[] first = {source()}, second = {"clean"}, copy = new String[1];
            System.arraycopy(second, 0, copy, 0, 1);
            sink(copy[0]);
        }
    }

    static class ArrayIndex {
        public static void main(String[] arguments) throws Exception {
            String[] both = {source(), "clean"};
            sink(both[0]);
        }
    }

    static class ArrayIndexSafe {
        public static void main(String[] arguments) throws Exception {
            String[] both = {source(), "clean"};
            sink(both[1]);
        }
    }

    static class Dispatch {
        interface Input { String read(); }
        static class Remote implements Input { public String read() { return source(); } }
        static class Fixed implements Input { public String read() { return "clean"; } }
        public static void main(String[] arguments) throws Exception {
            Input remote = new Remote(), fixed = new Fixed();
            remote.read();
            sink(remote.read());
        }
    }

    static class DispatchSafe {
        interface Input { String read(); }
        static class Remote implements Input { public String read() { return source(); } }
        static class Fixed implements Input { public String read() { return "clean"; } }
        public static void main(String[] arguments) throws Exception {
            Input remote = new Remote(), fixed = new Fixed();
            remote.read();
            sink(fixed.read());
        }
    }

    static class Thrown {
        static void fail(String it) { throw new IllegalStateException("bad " + it); }
        public static void main(String[] arguments) throws Exception {
            try { fail(source()); } catch (IllegalStateException error) { sink(error.getMessage()); }
        }
    }

    static class ThrownSafe {
        static void fail(String it) { throw new IllegalStateException("bad"); }
        public static void main(String[] arguments) throws Exception {
            try { fail(source()); } catch (IllegalStateException error) { sink(error.getMessage()); }
        }
    }

    static class ThrownField {
        static class Failure extends Exception { String input, code = "7"; }
        static void fail() throws Failure { Failure it = new Failure(); it.input = source(); throw it; }
        public static void main(String[] arguments) throws Exception {
            try { fail(); } catch (Failure error) { sink(error.input); }
        }
    }

    static class ThrownFieldSafe {
        static class Failure extends Exception { String input, code = "7"; }
        static void fail() throws Failure { Failure it = new Failure(); it.input = source(); throw it; }
        public static void main(String[] arguments) throws Exception {
            try { fail(); } catch (Failure error) { sink(error.code); }
        }
    }

    static class Finally {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            try { Integer.parseInt("x"); text = "clean"; } catch (NumberFormatException error) {  } finally { sink(text); }
        }
    }

    static class FinallySafe {
        public static void main(String[] arguments) throws Exception {
            String text = source();
            try { Integer.parseInt("x"); text = "clean"; } catch (NumberFormatException error) { text = "clean"; } finally { sink(text); }
        }
    }

    static class Capture {
        public static void main(String[] arguments) throws Exception {
            String first = source(), second = "clean";
            Runnable task = () -> sink(first);
            task.run();
        }
    }

    static class CaptureSafe {
        public static void main(String[] arguments) throws Exception {
            String first = source(), second = "clean";
            Runnable task = () -> sink(second);
            task.run();
        }
    }

    static class HigherOrder {
        static String apply(UnaryOperator<String> function, String it) { return function.apply(it); }
        public static void main(String[] arguments) throws Exception {
            String first = apply(String::trim, source()), second = apply(it -> "clean", source());
            sink(first);
        }
    }

    static class HigherOrderSafe {
        static String apply(UnaryOperator<String> function, String it) { return function.apply(it); }
        public static void main(String[] arguments) throws Exception {
            String first = apply(String::trim, source()), second = apply(it -> "clean", source());
            sink(second);
        }
    }

    static class ForEach {
        public static void main(String[] arguments) throws Exception {
            List<String> first = new ArrayList<>(), second = new ArrayList<>();
            first.add(source());
            second.add("clean");
            second.forEach(it -> it.length());
            first.forEach(Marker::sink);
        }
    }

    static class ForEachSafe {
        public static void main(String[] arguments) throws Exception {
            List<String> first = new ArrayList<>(), second = new ArrayList<>();
            first.add(source());
            second.add("clean");
            first.forEach(it -> it.length());
            second.forEach(Marker::sink);
        }
    }

    static class Streams {
        public static void main(String[] arguments) throws Exception {
            sink(Stream.of(source(), "b").filter(it -> !it.isEmpty()).map(it -> it + "!").collect(Collectors.toList()).get(0));
        }
    }

    static class StreamsSafe {
        public static void main(String[] arguments) throws Exception {
            sink(Stream.of(source(), "b").filter(it -> !it.isEmpty()).map(it -> "!").collect(Collectors.toList()).get(0));
        }
    }

    static class Joining {
        public static void main(String[] arguments) throws Exception {
            List<String> first = List.of(source()), second = List.of("clean");
            first.stream().collect(Collectors.joining(","));
            sink(first.stream().sorted().collect(Collectors.joining(",")));
        }
    }

    static class JoiningSafe {
        public static void main(String[] arguments) throws Exception {
            List<String> first = List.of(source()), second = List.of("clean");
            first.stream().collect(Collectors.joining(","));
            sink(second.stream().sorted().collect(Collectors.joining(",")));
        }
    }

    static class Maybe {
        public static void main(String[] arguments) throws Exception {
            Optional.of(source()).map(it -> it.trim()).ifPresent(it -> sink(it));
        }
    }

    static class MaybeSafe {
        public static void main(String[] arguments) throws Exception {
            Optional.of(source()).map(it -> "clean").ifPresent(it -> sink(it));
        }
    }

    static class Executor {
        public static void main(String[] arguments) throws Exception {
            ExecutorService pool = Executors.newSingleThreadExecutor();
            Future<String> first = pool.submit(() -> source()), second = pool.submit(() -> "clean");
            pool.shutdown();
            sink(first.get());
        }
    }

    static class ExecutorSafe {
        public static void main(String[] arguments) throws Exception {
            ExecutorService pool = Executors.newSingleThreadExecutor();
            Future<String> first = pool.submit(() -> source()), second = pool.submit(() -> "clean");
            pool.shutdown();
            sink(second.get());
        }
    }

    static class Threads {
        public static void main(String[] arguments) throws Exception {
            Box first = new Box(), second = new Box();
            Thread thread = new Thread(() -> sink(first.value));
            first.value = source();
            thread.start();
            thread.join();
        }
    }

    static class ThreadsSafe {
        public static void main(String[] arguments) throws Exception {
            Box first = new Box(), second = new Box();
            Thread thread = new Thread(() -> sink(second.value));
            first.value = source();
            thread.start();
            thread.join();
        }
    }

    static class ThreadSubclass {
        static class Worker extends Thread {
            String input, name = "clean";
            public void run() { sink(input); }
        }
        public static void main(String[] arguments) throws Exception {
            Worker worker = new Worker();
            worker.input = source();
            worker.start();
            worker.join();
        }
    }

    static class ThreadSubclassSafe {
        static class Worker extends Thread {
            String input, name = "clean";
            public void run() { sink(name); }
        }
        public static void main(String[] arguments) throws Exception {
            Worker worker = new Worker();
            worker.input = source();
            worker.start();
            worker.join();
        }
    }

    static class Concatenation {
        public static void main(String[] arguments) throws Exception {
            String first = source(), second = "clean".trim();
            sink("a" + first + 1);
        }
    }

    static class ConcatenationSafe {
        public static void main(String[] arguments) throws Exception {
            String first = source(), second = "clean".trim();
            sink("a" + second + 1);
        }
    }

    static class Builder {
        public static void main(String[] arguments) throws Exception {
            StringBuilder first = new StringBuilder(), second = new StringBuilder();
            first.append("a").append(source());
            second.append("a").append("b");
            sink(first.toString());
        }
    }

    static class BuilderSafe {
        public static void main(String[] arguments) throws Exception {
            StringBuilder first = new StringBuilder(), second = new StringBuilder();
            first.append("a").append(source());
            second.append("a").append("b");
            sink(second.toString());
        }
    }

    static class Format {
        public static void main(String[] arguments) throws Exception {
            String first = String.format("<%s>", source()), second = String.format("<%s>", "clean");
            sink(String.join(",", "a", first).substring(1));
        }
    }

    static class FormatSafe {
        public static void main(String[] arguments) throws Exception {
            String first = String.format("<%s>", source()), second = String.format("<%s>", "clean");
            sink(String.join(",", "a", second).substring(1));
        }
    }

    static class ToString {
        static class User {
            String name = source(), role = "clean";
            public String toString() { return name; }
        }
        public static void main(String[] arguments) throws Exception {
            sink(new StringBuilder().append(new User()).toString());
        }
    }

    static class ToStringSafe {
        static class User {
            String name = source(), role = "clean";
            public String toString() { return role; }
        }
        public static void main(String[] arguments) throws Exception {
            sink(new StringBuilder().append(new User()).toString());
        }
    }

    static class Characters {
        public static void main(String[] arguments) throws Exception {
            char[] from = source().toCharArray(), to = new char[from.length];
            for (int i = 0; i < from.length; i++) to[i] = from[i];
            sink(new String(to));
        }
    }

    static class CharactersSafe {
        public static void main(String[] arguments) throws Exception {
            char[] from = source().toCharArray(), to = new char[from.length];
            for (int i = 0; i < from.length; i++) to[i] = '*';
            sink(new String(to));
        }
    }

    static class Bytes {
        public static void main(String[] arguments) throws Exception {
            byte[] first = source().getBytes(StandardCharsets.UTF_8), second = "clean".getBytes();
            sink(new String(Base64.getDecoder().decode(Base64.getEncoder().encode(first))));
        }
    }

    static class BytesSafe {
        public static void main(String[] arguments) throws Exception {
            byte[] first = source().getBytes(StandardCharsets.UTF_8), second = "clean".getBytes();
            sink(new String(Base64.getDecoder().decode(Base64.getEncoder().encode(second))));
        }
    }

    static class Readers {
        public static void main(String[] arguments) throws Exception {
            Reader first = new StringReader(source()), second = new StringReader("clean");
            sink(new BufferedReader(first).readLine());
        }
    }

    static class ReadersSafe {
        public static void main(String[] arguments) throws Exception {
            Reader first = new StringReader(source()), second = new StringReader("clean");
            sink(new BufferedReader(second).readLine());
        }
    }

    static class Writers {
        public static void main(String[] arguments) throws Exception {
            StringWriter first = new StringWriter(), second = new StringWriter();
            new PrintWriter(first).print(source());
            new PrintWriter(second).print("clean");
            sink(first.toString());
        }
    }

    static class WritersSafe {
        public static void main(String[] arguments) throws Exception {
            StringWriter first = new StringWriter(), second = new StringWriter();
            new PrintWriter(first).print(source());
            new PrintWriter(second).print("clean");
            sink(second.toString());
        }
    }

    static class Lists {
        public static void main(String[] arguments) throws Exception {
            List<Box> first = new LinkedList<>(), second = new LinkedList<>();
            first.add(new Box());
            second.add(new Box());
            first.get(0).set(source());
            for (Box box : first) sink(box.get());
        }
    }

    static class ListsSafe {
        public static void main(String[] arguments) throws Exception {
            List<Box> first = new LinkedList<>(), second = new LinkedList<>();
            first.add(new Box());
            second.add(new Box());
            first.get(0).set(source());
            for (Box box : second) sink(box.get());
        }
    }

    static class Entries {
        public static void main(String[] arguments) throws Exception {
            Map<String, String> map = new HashMap<>();
            map.put("key", source());
            for (Map.Entry<String, String> entry : map.entrySet()) sink(entry.getValue());
        }
    }

    static class EntriesSafe {
        public static void main(String[] arguments) throws Exception {
            Map<String, String> map = new HashMap<>();
            map.put("key", source());
            for (Map.Entry<String, String> entry : map.entrySet()) sink(entry.getKey());
        }
    }

    static class Keys {
        public static void main(String[] arguments) throws Exception {
            Map<String, String> map = new HashMap<>();
            map.put("user", source());
            map.put("mode", "clean");
            sink(map.get("user"));
        }
    }

    static class KeysSafe {
        public static void main(String[] arguments) throws Exception {
            Map<String, String> map = new HashMap<>();
            map.put("user", source());
            map.put("mode", "clean");
            sink(map.get("mode"));
        }
    }

    static class Views {
        public static void main(String[] arguments) throws Exception {
            Set<String> first = new HashSet<>(), second = new HashSet<>(Set.of("clean"));
            Set<String> view = Collections.unmodifiableSet(first);
            first.add(source());
            sink(view.toArray(new String[0])[0]);
        }
    }

    static class ViewsSafe {
        public static void main(String[] arguments) throws Exception {
            Set<String> first = new HashSet<>(), second = new HashSet<>(Set.of("clean"));
            Set<String> view = Collections.unmodifiableSet(second);
            first.add(source());
            sink(view.toArray(new String[0])[0]);
        }
    }

    static class Queues {
        public static void main(String[] arguments) throws Exception {
            Deque<String> first = new ArrayDeque<>(), second = new ArrayDeque<>();
            first.push(source());
            second.offer("clean");
            sink(first.poll());
        }
    }

    static class QueuesSafe {
        public static void main(String[] arguments) throws Exception {
            Deque<String> first = new ArrayDeque<>(), second = new ArrayDeque<>();
            first.push(source());
            second.offer("clean");
            sink(second.poll());
        }
    }

    static class Wrapper {
        static class Bag { List<String> items = new ArrayList<>(); void add(String it) { items.add(it); } String first() { return items.get(0); } }
        public static void main(String[] arguments) throws Exception {
            Bag first = new Bag(), second = new Bag();
            first.add(source());
            second.add("clean");
            sink(first.first());
        }
    }

    static class WrapperSafe {
        static class Bag { List<String> items = new ArrayList<>(); void add(String it) { items.add(it); } String first() { return items.get(0); } }
        public static void main(String[] arguments) throws Exception {
            Bag first = new Bag(), second = new Bag();
            first.add(source());
            second.add("clean");
            sink(second.first());
        }
    }

    static class Records {
        record Login(String user, String role) {}
        public static void main(String[] arguments) throws Exception {
            Login login = new Login(source(), "clean");
            sink(login.user());
        }
    }

    static class RecordsSafe {
        record Login(String user, String role) {}
        public static void main(String[] arguments) throws Exception {
            Login login = new Login(source(), "clean");
            sink(login.role());
        }
    }

    static class Sanitized {
        public static void main(String[] arguments) throws Exception {
            String text = source(), escaped = escape(text);
            sink(text);
        }
    }

    static class SanitizedSafe {
        public static void main(String[] arguments) throws Exception {
            String text = source(), escaped = escape(text);
            sink(escaped);
        }
    }
}
