// Lambdas, string concatenation and records' methods behave alike whether the VM or the JDK links them.
// releases: all
// run: {main}
// run: -XX:+IgnoreUnrecognizedVMOptions -XX:-LinkCallSitesDirectly {main}
import java.io.*;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.function.*;

public class DirectCallSites {
    interface Marker {}
    interface General { Object get(String text); }
    interface Narrow { String get(String text); }
    interface Both extends General, Narrow {}
    interface Wide { double apply(byte a, char b, Integer c, long d, Float e); }
    interface Kept extends Serializable { Object get(); }
    interface Loud { int ORDER = announce(); default void other() {} void run(); }

    record Empty() {}
    record Every(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, List<Integer> list) {}

    static class Parent { protected String inherited() { return "inherited"; } }

    static class Child extends Parent {
        private final String name;
        private Child(String name) { this.name = name; }
        private String name() { return name; }
        Supplier<String> viaSuper() { return super::inherited; }
        Supplier<String> own() { return () -> name + "!"; }
    }

    static int announce() { System.out.println("interface initialised"); return 1; }
    static float sum(long a, int b, double c, float d, double e) { return (float) (a + b + c + d + e); }
    static <T> T same(T value) { return value; }
    static Runnable constant() { return () -> {}; }

    static void show(String label, Supplier<Object> action) {
        try {
            System.out.println(label + ": " + action.get());
        } catch (RuntimeException e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    static String describe(Object lambda) {
        Class<?> c = lambda.getClass();
        TreeSet<String> members = new TreeSet<>();
        for (var m : c.getDeclaredMethods()) members.add(Modifier.toString(m.getModifiers() & 0x3f) + " " + m.getName() + ":" + m.getReturnType().getSimpleName());
        for (var f : c.getDeclaredFields()) members.add(Modifier.toString(f.getModifiers()) + " " + f.getName() + ":" + f.getType());
        return c.getName().replaceAll("(\\$\\d+)?/0x.*", "") + " " + c.isHidden() + c.isSynthetic() + " " + c.getNestHost().getName() + " "
                + Arrays.toString(c.getInterfaces()) + members + (c.getProtectionDomain() == DirectCallSites.class.getProtectionDomain());
    }

    static Object copy(Object value) {
        try {
            var bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject(value);
            return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas() {
        long wide = 1L << 40;
        char letter = 'x';
        Loud loud = () -> {};
        show("one instance", () -> constant() == constant());
        show("widening", () -> ((Wide) DirectCallSites::sum).apply((byte) -1, 'a', 3, 4L, 0.5f));
        show("null unboxed", () -> ((Wide) DirectCallSites::sum).apply((byte) -1, 'a', null, 4L, 0.5f));
        show("boxed result", () -> ((Function<String, Object>) String::length).apply("four"));
        show("boxed as Number", () -> ((Function<String, Number>) String::length).apply("four"));
        show("generic result unboxed", () -> ((ToLongFunction<Integer>) DirectCallSites::same).applyAsLong(7));
        show("result dropped", () -> { ((LongConsumer) Long::reverse).accept(1); return "ok"; });
        show("bad argument", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        show("constructor", () -> ((Function<String, Child>) Child::new).andThen(Child::name).apply("made"));
        show("array constructor", () -> ((IntFunction<int[]>) int[]::new).apply(3).length);
        show("interface method", () -> ((Function<List<Integer>, Integer>) List::size).apply(List.of(1)));
        show("Object's method", () -> ((Function<Comparable<String>, String>) Comparable::toString).apply("text"));
        show("bound", () -> new Child("child").own().get() + new Child("").viaSuper().get());
        show("caller sensitive", () -> ((Supplier<java.lang.invoke.MethodHandles.Lookup>) java.lang.invoke.MethodHandles::lookup).get().lookupClass().getNestHost());
        Both both = text -> text + wide + letter;
        show("bridges", () -> ((General) both).get("a") + ((Narrow) both).get("b") + describe(both));
        show("marker", () -> describe((Runnable & Marker) () -> {}) + describe(loud));
        Kept kept = () -> wide + " " + letter;
        show("serializable", () -> ((Kept) copy(kept)).get() + describe(kept));
        show("serializable by cast", () -> ((Function<String, Integer>) copy((Function<String, Integer> & Serializable) String::length)).apply("abc"));
        show("not serializable", () -> copy(loud));
    }

    static void concatenation(Object nothing, String empty, byte b, short s, char c, float f, double d, boolean z, long j) {
        Object nameless = new Object() { @Override public String toString() { return null; } };
        for (String text : new String[] {
            "" + nothing, empty + empty, "a" + b + s + "b", c + "\u20ac" + f, "\u20ac" + j, d + "" + z + "\u00e9", "\1" + j + "\2" + c + "\0",
            nameless + "" + (char) (c + 0x400) + Long.MIN_VALUE / j, j + "\ud83d\ude00",
        }) {
            System.out.println(text.length() + " " + Arrays.toString(text.chars().toArray()) + " " + text.equals(new String(text.toCharArray())));
        }
        String whole = "whole";
        System.out.println("new string: " + (whole + empty != whole));
    }

    static void records() {
        Every every = new Every(true, (byte) -1, 'c', (short) -2, 3, 1L << 35, Float.NaN, -0.0, "text", null);
        System.out.println(every + " " + every.hashCode() + " " + new Empty() + new Empty().hashCode() + new Empty().equals(new Empty()));
        for (Object other : new Object[] {
            every, null, "text",
            new Every(true, (byte) -1, 'c', (short) -2, 3, 1L << 35, Float.NaN, -0.0, new String("text"), null),
            new Every(true, (byte) -1, 'c', (short) -2, 3, 1L << 35, Float.NaN, 0.0, "text", null),
            new Every(true, (byte) -1, 'c', (short) -2, 3, 1L << 36, Float.NaN, -0.0, "text", null),
            new Every(false, (byte) -1, 'c', (short) -2, 3, 1L << 35, Float.NaN, -0.0, "text", null),
            new Every(true, (byte) -1, 'c', (short) -2, 3, 1L << 35, Float.NaN, -0.0, null, List.of(1)),
        }) {
            System.out.print(every.equals(other) + " " + Objects.hashCode(other) + " ");
        }
        System.out.println();
    }

    public static void main(String[] args) {
        lambdas();
        concatenation(null, "", (byte) -5, (short) 300, 'c', 1.5f, 1e100, true, -7);
        records();
    }
}
