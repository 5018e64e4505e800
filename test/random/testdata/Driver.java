// Runs the classes named by its arguments, and holds what generated sources share.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteOrder;

public class Driver {
    static final int ROUNDS = 60;
    static final int[] EDGES = {0, -1, 1, Integer.MIN_VALUE, Integer.MAX_VALUE, 64, -128, 65536};

    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    public static void main(String[] names) throws Exception {
        for (String name : names) {
            System.out.print(name + " ");
            Method run = Class.forName(name).getMethod("run", int.class, int.class, long.class);
            long digest = 0, state = name.hashCode();
            for (int round = 0; round < ROUNDS; round++) {
                state = state * 6364136223846793005L + 1442695040888963407L;
                // Early rounds are tame, so that later ones break what the compiler has assumed.
                int a = round < 40 ? (int) (state >>> 58) + 1 : round < 52 ? (int) (state >> 32) : EDGES[round % 8];
                long b = round < 40 ? state >>> 50 : round < 56 ? state : (long) EDGES[round % 5] << 32;
                try {
                    digest = digest * 31 + (Long) run.invoke(null, round, a, b);
                } catch (InvocationTargetException e) {
                    if (e.getCause() instanceof Error) throw e;
                    digest = mix(digest, e.getCause());
                }
            }
            System.out.println(digest);
        }
    }

    static long mix(long h, long x) { return Long.rotateLeft(h, 7) * 31 + x; }
    static long mix(long h, double x) { return mix(h, Double.doubleToLongBits(x)); }
    static long mix(long h, boolean x) { return mix(h, x ? 1 : 2); }
    static long mix(long h, Throwable x) { return mix(h, x.getClass().getName().hashCode()); }
    static long mix(long h, Op x) { return mix(h, x == null ? 0 : x.apply(3)); }
    static long mix(long h, Node x) {
        for (int i = 0; i < 3 && x != null; i++, x = x.next) {
            h = mix(mix(mix(mix(mix(mix(mix(mix(h, x.i), x.l), x.f), x.d), x.b), x.s), x.c), x.z);
        }
        return h;
    }
    static long mix(long h, int[] a) { for (int x : a) h = mix(h, x); return h; }
    static long mix(long h, long[] a) { for (long x : a) h = mix(h, x); return h; }
    static long mix(long h, float[] a) { for (float x : a) h = mix(h, x); return h; }
    static long mix(long h, double[] a) { for (double x : a) h = mix(h, x); return h; }
    static long mix(long h, byte[] a) { for (byte x : a) h = mix(h, x); return h; }
    static long mix(long h, short[] a) { for (short x : a) h = mix(h, x); return h; }
    static long mix(long h, char[] a) { for (char x : a) h = mix(h, x); return h; }
    static long mix(long h, boolean[] a) { for (boolean x : a) h = mix(h, x); return h; }

    interface Op { int apply(int x); }

    static class Node implements Op {
        int i; long l; float f; double d; byte b; short s; char c; boolean z;
        Node next;

        Node(int i, long l, Node next) { this.i = i; this.l = l; this.next = next; }
        public int apply(int x) { return x + i; }
        synchronized int bump(int x) { return i += x; }
        Node swapped() { return new Node((int) l, i, next); }
    }

    static class Leaf extends Node {
        Leaf(int i) { super(i, -i, null); }
        @Override public int apply(int x) { return x * 3 - i; }
        @Override Node swapped() { return this; }
    }

    record Pair(int x, long y) implements Op {
        public int apply(int z) { return z ^ x ^ (int) y; }
    }

    static Op op(int which) {
        switch (which & 7) {
            case 0: return x -> x + 1;
            case 1: return x -> x * which;
            case 2: return Math::abs;
            case 3: return new Leaf(which);
            case 4: return new Pair(which, 5);
            default: return new Node(which, 0, null);
        }
    }

    static int getShort(byte[] b, int i) { return b[i] << 8 | b[i + 1] & 255; }
    static int getChar(byte[] b, int i) { return (b[i] & 255) + ((b[i + 1] & 255) << 8); }
    static int getInt(byte[] b, int i) { return b[i] & 255 | (b[i + 1] & 255) << 8 | (b[i + 2] & 255) << 16 | b[i + 3] << 24; }
    static int getIntReversed(byte[] b, int i) { return (b[i] & 255) << 24 | (b[i + 1] & 255) << 16 | (b[i + 2] & 255) << 8 | b[i + 3] & 255; }
    static long getUnsigned(byte[] b, int i) { return b[i + 3] & 255L | (b[i + 2] & 255L) << 8 | (long) (b[i + 1] & 255) << 16 | (b[i] & 255L) << 24; }
    static long getLong(byte[] b, int i) {
        long x = 0;
        for (int k = 0; k < 8; k++) x |= (b[i + k] & 255L) << 8 * k;
        return x;
    }
    static void putShort(byte[] b, int i, int x) { b[i] = (byte) (x >> 8); b[i + 1] = (byte) x; }
    static void putIntReversed(byte[] b, int i, int x) { b[i + 3] = (byte) x; b[i + 2] = (byte) (x >>> 8); b[i + 1] = (byte) (x >> 16 & 255); b[i] = (byte) (x >> 24); }
    static void putLong(byte[] b, int i, long x) { for (int k = 0; k < 8; k++) b[i + k] = (byte) (x >>> 8 * k); }

    static int[] pack(int... values) { return values; }
    static Op[] pack(Op... values) { return values; }
    static String text(byte[] bytes, int length) { return new String(bytes, 0, length, java.nio.charset.StandardCharsets.ISO_8859_1); }
    static int recurse(int n, int x) { return n <= 0 ? x : recurse(n - 1, x * 3) + recurse(n - 2, x + n); }
}
