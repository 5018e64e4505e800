// JNI in both directions: argument forms, fields, arrays, references across a collection, locks and a thread made by C.
// setup: gcc -O1 -shared -fPIC -pthread -I{jdk}/include -I{jdk}/include/linux -o libnativelibrary.so {here}/jni/library.c
// run: -Djava.library.path={classes} {main}
// releases: all
import java.util.Arrays;

public class NativeLibrary {
    long count;

    static native int twice(int n);
    static native Object echo(int form, byte b, float f, long j, char c, double d, Object o, boolean z, short s);
    synchronized native void count();
    static native int sum_of(int[] array, int start, int length);
    static native String lastOf(int count);
    static native void visit();
    static native void absent();
    static native void enter(Object o);
    static native void leave(Object o);

    /** C holds monitors between calls, and across the ends of Java's own blocks. */
    static void keepMonitors() throws InterruptedException {
        Object outer = new Object(), kept = new Object();
        int held = 0;
        for (int i = 0; i < 3_000; i++) {
            synchronized (outer) { enter(kept); }
            if (i == 0) { System.gc(); kept.wait(1); }
            if (Thread.holdsLock(kept) && !Thread.holdsLock(outer)) held++;
            synchronized (kept) { leave(kept); if (Thread.holdsLock(kept)) held++; }
            synchronized (kept) { enter(kept); enter(kept); }
            leave(kept);
            if (Thread.holdsLock(kept)) held++;
            leave(kept);
            if (!Thread.holdsLock(kept)) held++;
        }
        System.out.println("held " + held);
    }

    static Object list(byte b, float f, long j, char c, double d, Object o, boolean z, short s) {
        return Arrays.asList(b, f, j, (int) c, d, o, z, s);
    }

    static void collect() {
        System.gc();
        System.out.println("collected in " + Thread.currentThread().getName());
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("nativelibrary");
        System.out.println(twice(21));
        for (int form = 0; form < 3; form++) {
            System.out.println(echo(form, (byte) -2, 1.5f, 1L << 40, '\uffff', -0.25, form == 1 ? null : "o", true, (short) -3));
        }
        NativeLibrary shared = new NativeLibrary();
        Runnable counting = () -> {
            for (int i = 0; i < 20_000; i++) {
                shared.count();
                synchronized (shared) { shared.count(); }
            }
        };
        Thread other = new Thread(counting);
        other.start();
        counting.run();
        other.join();
        System.out.println(shared.count);
        int[] numbers = {1, 2, 3, 4};
        for (int start : new int[] {0, 1, 2, -1}) {
            try {
                System.out.println(sum_of(numbers, start, 3));
            } catch (ArrayIndexOutOfBoundsException e) {
                System.out.println(e.getMessage());
            }
        }
        System.out.println(lastOf(10_000));
        visit();
        keepMonitors();
        try {
            absent();
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage());
        }
    }
}
