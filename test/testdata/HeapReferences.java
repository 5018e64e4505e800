// Each strength of reference is cleared and queued in its turn, and a dead loader's classes are unloaded.
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.util.concurrent.CountDownLatch;

public class HeapReferences {
    public static class Plugin {
        static final Object STATE = new int[1000];
    }

    static final CountDownLatch FINALIZED = new CountDownLatch(1);
    static volatile Object held;

    static class Mortal {
        @SuppressWarnings("deprecation")
        @Override protected void finalize() {
            held = this;
            FINALIZED.countDown();
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass(null, code, 0, code.length); }
    }

    static boolean dies(Reference<?> reference) throws InterruptedException {
        for (int i = 0; i < 5 && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(5);
        }
        return reference.refersTo(null);
    }

    static void unloading(String kind, Class<?> type) throws Exception {
        held = type.getConstructor().newInstance();
        WeakReference<Class<?>> weak = new WeakReference<>(type);
        type = null;
        System.gc();
        System.out.println(kind + " kept by an instance " + !weak.refersTo(null));
        long unloaded = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
        held = null;
        System.out.println(kind + " dies " + dies(weak) + ", counted " + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > unloaded));
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        held = new Mortal();
        Reference<Object> weak = new WeakReference<>(held, queue), phantom = new PhantomReference<>(held, queue);
        Reference<Object> soft = new SoftReference<>(new int[10]);
        System.gc();
        System.out.println("held " + (weak.get() == held) + " " + queue.poll());
        held = null;
        System.out.println("weak " + dies(weak) + " " + (queue.remove() == weak));
        FINALIZED.await();
        System.gc();
        System.out.println("phantom while risen " + phantom.refersTo(held));
        held = null;
        System.out.println("phantom " + dies(phantom) + " " + (queue.remove() == phantom) + ", soft kept " + (soft.get() != null));
        System.out.println("interned string dies " + dies(new WeakReference<>(("made " + args.length).intern())));

        byte[] code = HeapReferences.class.getResourceAsStream("HeapReferences$Plugin.class").readAllBytes();
        unloading("loader's class", new Loader().define(code));
        unloading("hidden class", MethodHandles.lookup().defineHiddenClass(code, true).lookupClass());
    }
}
