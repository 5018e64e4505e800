// Method handles of every kind of dispatch, call sites, VarHandles and stack walking.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.List;
import java.util.stream.Collectors;

public class HandleKinds {
    interface Named {
        default String name() { return "default"; }
        String title();
        private String own() { return "private"; }
        static String shared() { return "static"; }
    }

    abstract static class Base implements Named {
        long wide = 1L << 40;
        static String label = "label";
        final String fixed() { return "final"; }
        String kind() { return "base"; }
    }

    static class Leaf extends Base {
        public String title() { return "leaf title"; }
        @Override String kind() { return "leaf"; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }

    interface Action { Object run() throws Throwable; }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(label + ": " + e + (e.getCause() == null ? "" : " <- " + e.getCause()));
        }
    }

    static double mix(byte a, long b, char c, double d, Object e, float f, short g, long h, boolean i, int j) {
        return a + b + c + d + e.hashCode() + f + g + h + (i ? j : 0);
    }

    static List<String> frames(int depth) {
        if (depth > 0) return frames(depth - 1);
        return StackWalker.getInstance().walk(all -> all.map(f -> f.getMethodName() + f.getDescriptor()).collect(Collectors.toList()));
    }

    public static void main(String[] args) throws Throwable {
        var lookup = MethodHandles.lookup();
        var text = methodType(String.class);
        Leaf leaf = new Leaf();
        for (Class<?> type : List.of(Named.class, Base.class, Leaf.class)) {
            for (String name : List.of("name", "title", "own", "shared", "fixed", "kind", "toString2")) {
                show(type.getSimpleName() + "." + name, () -> {
                    MethodHandle handle = lookup.findVirtual(type, name, text);
                    return handle.invoke(leaf) + " as " + lookup.revealDirect(handle);
                });
            }
        }
        show("special", () -> Leaf.lookup().findSpecial(Base.class, "kind", text, Leaf.class).invoke(leaf));
        show("special default", () -> Leaf.lookup().findSpecial(Base.class, "name", text, Leaf.class).invoke(leaf));
        show("Object through an interface", () -> lookup.findVirtual(Named.class, "equals", methodType(boolean.class, Object.class)).invoke(leaf, leaf));
        show("array clone", () -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[3])).length);
        show("constructor", () -> lookup.findConstructor(StringBuilder.class, methodType(void.class, String.class)).invoke("made"));
        show("getter", () -> lookup.findGetter(Leaf.class, "wide", long.class).invoke(leaf));
        show("static getter", () -> lookup.findStaticGetter(Leaf.class, "label", String.class).invoke());
        show("no field", () -> lookup.findGetter(Leaf.class, "wide", int.class));
        MethodHandle mix = lookup.unreflect(HandleKinds.class.getDeclaredMethod("mix", byte.class, long.class, char.class, double.class,
                Object.class, float.class, short.class, long.class, boolean.class, int.class));
        show("many arguments", () -> (double) mix.invokeExact((byte) -1, 2L, 'c', 0.5, (Object) 7, 0.25f, (short) -3, 1L << 33, true, 9));
        show("wrong type", () -> mix.invokeExact(1));
        show("reflective invoke", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(mix, (Object) new Object[0]));

        VarHandle wide = lookup.findVarHandle(Base.class, "wide", long.class);
        show("VarHandle", () -> wide.compareAndSet(leaf, 1L << 40, 5L) + " " + (long) wide.getAndAdd(leaf, 2) + " " + leaf.wide);

        MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
        MethodHandle invoker = site.dynamicInvoker();
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            if (i == 15_000) site.setTarget(MethodHandles.constant(int.class, 2));
            sum += (int) invoker.invokeExact();
        }
        System.out.println("call site: " + sum);

        List<String> frames = frames(700);
        System.out.println("frames: " + frames.size() + " " + frames.get(700) + " " + frames.get(701));

        Object[] values = {true, (byte) 1, 'a', (short) 2, 3, 4L, 5f, 6d, "text", null};
        for (Class<?> element : List.of(boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class, Number.class)) {
            Object array = Array.newInstance(element, 1);
            StringBuilder line = new StringBuilder(element.getSimpleName() + " takes");
            for (Object value : values) {
                try {
                    Array.set(array, 0, value);
                    line.append(' ').append(Array.get(array, 0));
                } catch (IllegalArgumentException e) {
                    line.append(" -");
                }
            }
            System.out.println(line);
        }
    }
}
