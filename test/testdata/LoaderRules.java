// Class loaders: constraints, duplicates, wrong names, parallel loading, hidden classes and unloading.
// releases: all
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

public class LoaderRules {
    public static class Token {}

    public static class Issuer {
        public static Token stored;
        public static Token issue() { return new Token(); }
        public Object accept(Token token) { return token; }
    }

    public static class Caller implements Supplier<Object> {
        public Object get() { new Token(); return Issuer.issue(); }
    }

    public static class LateLoader implements Supplier<Object> {
        public Object get() { Issuer.issue(); return new Token(); }
    }

    public static class Reader implements Supplier<Object> {
        public Object get() { new Token(); return Issuer.stored; }
    }

    public static class Overrider extends Issuer implements Supplier<Object> {
        public Object accept(Token token) { return null; }
        public Object get() { return new Token(); }
    }

    public static class Greeter implements Supplier<Object> {
        public Object get() { Supplier<String> text = () -> "hello"; return text.get() + new Greeter[1].length; }
    }

    public static class Plain implements Supplier<Object> {
        public Object get() { return secret(); }
    }

    private static String secret() { return "secret"; }

    static byte[] bytes(String name) {
        try (var in = LoaderRules.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    /** Defines some of this program's nested classes again, and asks its parent for the rest. */
    static class Own extends ClassLoader {
        static { registerAsParallelCapable(); }

        final Set<String> names;

        Own(String... names) {
            super("own", LoaderRules.class.getClassLoader());
            this.names = Set.of(names);
        }

        Class<?> define(String name, String file) {
            byte[] data = bytes(file);
            return defineClass(name, data, 0, data.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!names.contains(name.replace("LoaderRules$", ""))) return super.loadClass(name, resolve);
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : define(name, name);
            }
        }
    }

    static Object run(Class<?> supplier) throws Exception {
        return ((Supplier<?>) supplier.getConstructor().newInstance()).get();
    }

    static void show(String label, Callable<Object> action) {
        Object result;
        try {
            result = action.call();
        } catch (InvocationTargetException e) {
            result = e.getCause();
        } catch (Exception | LinkageError e) {
            result = e;
        }
        System.out.println(label + ": " + String.valueOf(result).replaceAll("@[0-9a-f]+|0x[0-9a-f]+", "#"));
    }

    static boolean unloads(Callable<Class<?>> make) throws Exception {
        WeakReference<Class<?>> reference = new WeakReference<>(make.call());
        for (int i = 0; i < 5 && reference.get() != null; i++) System.gc();
        return reference.get() == null;
    }

    public static void main(String[] args) throws Exception {
        Issuer.issue();
        for (String user : new String[] {"Caller", "LateLoader", "Reader", "Overrider"}) {
            show(user, () -> run(new Own(user, "Token").loadClass("LoaderRules$" + user)));
        }
        show("duplicate", () -> {
            Own loader = new Own();
            loader.define(null, "LoaderRules$Token");
            return loader.define(null, "LoaderRules$Token");
        });
        show("wrong name", () -> new Own().define("Other", "LoaderRules$Token"));
        show("cast", () -> (Token) new Own("Token").loadClass("LoaderRules$Token").getConstructor().newInstance());
        show("nest", () -> run(new Own("Plain").loadClass("LoaderRules$Plain")).getClass());
        for (String name : new String[] {"[[I", "[Ljava.lang.String;", "[V", "[Lno.Such;", "java/lang/String", "int", "", "Ljava.lang.String;"}) {
            show("forName " + name, () -> Class.forName(name));
        }

        Own shared = new Own("Greeter");
        Set<Object> seen = ConcurrentHashMap.newKeySet();
        Thread[] threads = new Thread[8];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                try {
                    Class<?> greeter = Class.forName("LoaderRules$Greeter", true, shared);
                    seen.add(greeter);
                    seen.add(run(greeter));
                } catch (Exception e) {
                    seen.add(e);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println("one class and one result: " + seen.size());

        var nestmate = MethodHandles.Lookup.ClassOption.NESTMATE;
        Callable<Class<?>> hidden = () -> MethodHandles.lookup().defineHiddenClass(bytes("LoaderRules$Plain"), true, nestmate).lookupClass();
        show("hidden", () -> {
            Class<?> c = hidden.call();
            return c.getName() + " " + c.arrayType().getName() + " " + c.descriptorString() + " " + c.getNestHost() + " " + run(c);
        });
        show("hidden is not found", () -> Class.forName(hidden.call().getName()));
        System.out.println("hidden class unloads: " + unloads(hidden));
        System.out.println("loader unloads: " + unloads(() -> {
            Class<?> greeter = new Own("Greeter").loadClass("LoaderRules$Greeter");
            run(greeter);
            return greeter;
        }));
    }
}
