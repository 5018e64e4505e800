// Each bet of the compiler is won for a while and then lost, again and again; intrinsics get arguments that they must refuse.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class CompiledBets {
    static final int WARM = 20_000;
    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(int.class));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    interface Shape { int corners(); }
    record Triangle() implements Shape { public int corners() { return 3; } }
    record Square() implements Shape { public int corners() { return 4; } }
    record Circle() implements Shape { public int corners() { throw new UnsupportedOperationException(); } }

    static class Late {
        static int value = 17;
    }

    static final Shape[] SHAPES = {new Triangle(), new Square(), new Circle(), null};
    static int finished;

    static synchronized int nested(int i, int odd) {
        try {
            return SHAPES[odd == 0 ? 0 : i & 3].corners();
        } finally {
            finished++;
        }
    }

    static long handlers(int i, int odd) {
        try {
            return nested(i, odd) + 100 / (odd == 1 ? i & 4 : 1);
        } catch (UnsupportedOperationException e) {
            return Thread.holdsLock(CompiledBets.class) ? -1 : finished;
        }
    }

    static long stores(int i, int odd) {
        Object[] array = odd == 0 ? new Object[2] : new String[2];
        array[i & 1] = (i & 2) == 0 ? "text" : (Object) i;
        return ((String) array[odd == 0 && (i & 2) != 0 ? ~i & 1 : i & 1] + "").length();
    }

    static long copies(int i, int odd) {
        int[] from = {1, 2, 3, 4, 5, 6}, to = from.clone();
        System.arraycopy(from, odd * (i % 9 - 2), to, 1, 3 + odd * (i % 5 - 4));
        Object[] names = Arrays.copyOfRange(new Object[] {"a", odd == 0 ? "b" : 1}, odd * (i % 4), 3, String[].class);
        return Arrays.hashCode(to) + Arrays.hashCode(names);
    }

    static long numbers(int i, int odd) {
        int large = odd * (Integer.MAX_VALUE - 5000);
        return Math.addExact(large, i) + Math.floorMod(-i, 7) + Math.floorMod(-i, 8) + Objects.checkIndex(i % 10, 10 - odd * 3)
                + Integer.divideUnsigned(-i, 3 - odd * (i & 3)) + Long.compare(i, 77) + Float.floatToIntBits(0f / (1 - odd));
    }

    static long grids(int i, int odd) {
        long[][][] grid = new long[i % 3][2 - odd * (i % 4)][odd];
        boolean[][][] partial = new boolean[2][1][];
        return Arrays.deepHashCode(grid) + Arrays.deepHashCode(partial) + (grid.length == 2 && grid[0] == grid[1] ? 1 : 0);
    }

    static long ignored(int i, int odd) {
        int[] table = {1, 2, 3};
        try {
            try {
                return table[odd * (i % 5)] / (odd * (i % 2) - 1);
            } catch (IndexOutOfBoundsException e) {
                return -1;
            }
        } catch (ArithmeticException e) {
            return e instanceof RuntimeException ? -2 : -3;
        }
    }

    static int paths(int n) { return n < 2 ? 10 / (n + 2) : paths(n - 1) + 2 * paths(n - 2) + paths(n - 1); }

    static int counted(int n) { return n < 2 ? ++finished : counted(n - 1) + counted(n - 1); }

    static long repeats(int i, int odd) { return paths(i % 7 - 2 * odd) + counted(3); }

    static long late(int i, int odd) { return odd == 0 ? i : Late.value++; }

    static long site(int i, int odd) throws Throwable {
        if (i % 5000 == 0) SITE.setTarget(MethodHandles.constant(int.class, i + odd));
        return (int) INVOKER.invokeExact();
    }

    static final AtomicReferenceArray<String> SLOTS = new AtomicReferenceArray<>(4);

    static long handles(int i, int odd) {
        int index = (i & 3) + odd;
        return SLOTS.compareAndSet(index, null, "set") ? 1 : SLOTS.getAndSet(index, null).length();
    }

    // The innermost loop is hot first, so compiled code is entered in the middle of the nest, with a lock held.
    static long nest(Object lock) {
        long sum = 0;
        for (int a = 0; a < 3; a++) {
            synchronized (lock) {
                for (int b = 0; b < 4; b++) {
                    for (int c = 0; c < 40_000; c++) sum += (sum >> 3) ^ (a * b + c);
                }
            }
        }
        return Thread.holdsLock(lock) ? 0 : sum;
    }

    interface Probe { long run(int i, int odd) throws Throwable; }

    static void probe(String name, Probe probe) {
        long sum = 0;
        for (int i = 0; i < 2 * WARM; i++) {
            try {
                sum = sum * 31 + probe.run(i % WARM, i >= WARM && i % 3 == 0 ? 1 : 0);
            } catch (Throwable e) {
                sum = sum * 31 + e.getClass().getName().length();
            }
        }
        System.out.println(name + " " + sum);
    }

    public static void main(String[] args) {
        probe("handlers", CompiledBets::handlers);
        probe("stores", CompiledBets::stores);
        probe("copies", CompiledBets::copies);
        probe("numbers", CompiledBets::numbers);
        probe("grids", CompiledBets::grids);
        probe("ignored", CompiledBets::ignored);
        probe("repeats", CompiledBets::repeats);
        probe("late", CompiledBets::late);
        probe("site", CompiledBets::site);
        probe("handles", CompiledBets::handles);
        System.out.println("nest " + nest(new Object()));
    }
}
