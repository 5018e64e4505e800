import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs while a boot image is built, to leave in it what most programs need: initialised library classes, linked
 * code and the classes that string concatenation shares. This class itself is unloaded before the image is saved.
 */
public class Warmup {
    record Point(int x, int y) {}

    record Row(String text, Object value, int count, long total, double mean, boolean valid) {}

    public static void main(String[] args) throws Exception {
        try (PrintStream out = new PrintStream(new BufferedOutputStream(new FileOutputStream("/dev/null")), true)) {
            run(out, args);
        }
        Thread thread = new Thread(() -> {}, "warm-up");
        thread.start();
        thread.join();
    }

    static void run(PrintStream out, String[] args) throws Exception {
        out.println("text");
        concatenate(out, "text", args, 1, 2L, 0.5, 'c', true);
        lambdas(out, "text", args, 1, 2L);
        records(out);
        collections(out);
        streams(out);
        out.printf("%s %-8s %d %5d %x %.2f %8.3f %b %c%n", "a", "b", 1, 2L, 3, 0.5, 1.5f, true, 'c');
        out.println(String.join(",", Pattern.compile("(\\w+)\\s*[=:]").matcher("a = b").replaceAll("$1").trim().split("\\s+")));
        out.println(Integer.parseInt("1") + Long.parseLong("2") + Double.parseDouble("0.5"));
        out.println(new Throwable().getStackTrace()[0].getMethodName());
        reflect();
    }

    /** Has the commonest shapes of member. From JDK 21 on, reflection generates classes for each shape that it meets. */
    public static class Bean {
        public static String shared;
        public String text;
        public Object value;
        public int count;
        public long total;
        public double mean;
        public boolean valid;

        public Bean() {}
        public Bean(String a) {}
        public Bean(String a, String b) {}
        public Bean(String a, String b, String c) {}

        public static void run() {}
        public static void run(String a) {}
        public static String make() { return ""; }
        public static String make(String a) { return a; }
        public static String make(String a, String b) { return a; }

        public void act() {}
        public void act(String a) {}
        public void act(int a) {}
        public void act(long a) {}
        public void act(double a) {}
        public void act(String a, String b) {}
        public String ask() { return text; }
        public String ask(String a) { return a; }
        public String ask(String a, String b) { return a; }
        public String ask(String a, String b, String c) { return a; }
        public int count() { return count; }
        public long total() { return total; }
        public double mean() { return mean; }
    }

    static void reflect() throws Exception {
        Bean bean = new Bean();
        for (Constructor<?> constructor : Bean.class.getConstructors()) {
            constructor.newInstance(zeros(constructor.getParameterTypes()));
        }
        for (Method method : Bean.class.getDeclaredMethods()) {
            method.invoke(bean, zeros(method.getParameterTypes()));
        }
        for (Field field : Bean.class.getFields()) {
            field.set(bean, field.get(bean));
        }
        List.class.getMethod("iterator").invoke(List.of());
        List.class.getMethod("size").invoke(List.of());
    }

    static Object[] zeros(Class<?>[] types) {
        return Arrays.stream(types).map(type -> Array.get(Array.newInstance(type, 1), 0)).toArray();
    }

    static void concatenate(PrintStream out, String s, Object o, int i, long l, double d, char c, boolean b) {
        String[] texts = {
            "a" + s, s + "a", "a" + s + "a", s + s, s + "a" + s, "a" + s + "a" + s + "a", s + "a" + s + "a" + s,
            "a" + s + "a" + s + "a" + s + "a" + s, "a" + o, "a" + i, i + "a", "a" + i + "a", "a" + l, "a" + d, "a" + c, "a" + b,
            s + "a" + i, i + "a" + s, i + "a" + i, s + "a" + l, l + "a" + l, s + "a" + d, s + c, s + "a" + b,
            i + "a" + i + "a" + i, s + "a" + i + "a" + s, s + "a" + s + "a" + i, s + "a" + i + "a" + i,
        };
        out.println(texts.length);
    }

    static void lambdas(PrintStream out, String s, Object o, int i, long l) {
        Runnable[] tasks = {
            () -> {}, () -> out.println(), () -> out.print(s), () -> out.print(s + o), () -> out.print(i), () -> out.print(l),
            () -> Math.abs(i), () -> out.print(s.charAt(i)), out::flush,
        };
        for (Runnable task : tasks) {
            task.run();
        }
        Supplier<List<String>> make = ArrayList::new;
        Function<String, Integer> length = String::length;
        Function<List<String>, Integer> size = List::size;
        BiFunction<Integer, Integer, Integer> sum = Integer::sum;
        IntBinaryOperator larger = (x, y) -> Math.max(x, y);
        out.println(sum.apply(length.andThen(n -> n + 1).apply(s), larger.applyAsInt(i, size.apply(make.get()))));
    }

    static void records(PrintStream out) {
        for (Object r : List.of(new Point(1, 2), new Row("a", "b", 1, 2, 0.5, true))) {
            out.println(r.toString().length() + r.hashCode() + (r.equals(r) ? 1 : 0));
        }
    }

    static void collections(PrintStream out) {
        List<String> words = new ArrayList<>(Arrays.asList("c", "a", "b"));
        words.sort(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));
        List<Map<String, Integer>> maps = List.of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>());
        for (Map<String, Integer> map : maps) {
            words.forEach(word -> map.merge(word, 1, Integer::sum));
            map.computeIfAbsent("d", String::length);
            map.forEach((word, count) -> out.print(count));
            out.println(map);
        }
        for (Map<Object, Integer> map : List.<Map<Object, Integer>>of(new HashMap<>(), new LinkedHashMap<>(), new ConcurrentHashMap<>())) {
            for (int i = 0; i < 60; i++) { // with collisions, replacements and growth
                map.put(Integer.toString(i * i % 37), i);
                map.putIfAbsent(i << 4, map.getOrDefault(i, i));
                map.remove(i << 5);
            }
        }
        out.println(new HashSet<>(Set.of("a", "b", "c")).size() + new ArrayDeque<>(words).size() + Map.of("a", 1).size());
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        out.println(new AtomicBoolean().compareAndSet(false, true) & new AtomicReference<>().compareAndSet(null, lock));
        lock.unlock();
    }

    static void streams(PrintStream out) {
        List<String> words = List.of("one", "two", "three");
        words.stream().filter(word -> !word.isEmpty()).map(String::toUpperCase).sorted().distinct().forEach(out::println);
        out.println(words.stream().collect(Collectors.joining(", ")));
        out.println(words.stream().collect(Collectors.toList()).equals(words.stream().limit(3).toList()));
        out.println(words.stream().collect(Collectors.toSet()).size());
        out.println(words.stream().collect(Collectors.toMap(Function.identity(), String::length)));
        out.println(words.stream().collect(Collectors.groupingBy(String::length)));
        out.println(words.stream().collect(Collectors.groupingBy(String::length, Collectors.counting())));
        out.println(words.stream().flatMap(word -> word.chars().boxed()).anyMatch(c -> c > 0));
        out.println(words.stream().mapToInt(String::length).sum() + IntStream.range(0, 3).mapToObj(Integer::toString).count());
        out.println(words.stream().findFirst().map(String::trim).or(Optional::empty).orElse(""));
    }
}
