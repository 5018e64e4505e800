import java.lang.invoke.*;

// Values that the interpreter has not yet copied to the operand stack must behave as if it had.
public class OperandForms {
    static class Box {
        long wide;
        boolean flag;
        Object held;
        volatile double shared;
    }

    static class Slow {
        static int value = collect(40);

        static String join(Object a, Object b) {
            return a + "," + b;
        }
    }

    static class Other {
        static Object slot = collect(1);
    }

    interface Base {
        default int many(int a, long b, double c, Object d, float e, long f, int g, String h) {
            collect(0);
            return (int) (a + b + c + e + f + g) + d.toString().length() + h.length();
        }
    }

    interface Derived extends Base {}

    static int collect(int result) {
        System.gc();
        return result;
    }

    static void overwrittenLocals(int i, long j, double d, float f) {
        System.out.println(i + (i = 5) + i++ * i-- - (i += 100) + i);
        System.out.println(j - (j = j * 3) + j++ + (j <<= i));
        System.out.println(d / (d = d + f) - (f = f * f) + f % 0.3f + -d % 0.7);
        int[] array = {10, 20, 30, 40};
        int k = 0;
        array[k++] = array[k++] + k;
        array[k] = k = 3;
        array[k]++;
        System.out.println(java.util.Arrays.toString(array));
    }

    static void shuffles(Box box, long[] longs, double d) {
        long sum = (box.wide = 7) + box.wide++ + (longs[0] += 5) + longs[1]-- + (longs[0] = longs[1] = box.wide);
        System.out.println(sum + " " + (box.shared = d) * box.shared++ + " " + (box.flag = sum > 3));
    }

    static String comparisons(double x, double y, float f, long j) {
        return "" + (x < y) + (x <= y) + (x > y) + (x >= y) + (x == y) + (x != y) + !(x < y) + !(x >= y)
            + (f < 1) + (f >= 1) + (1 == f) + (j < 0) + (j >= 1L << 40) + (int) x + (long) f + (int) (char) x;
    }

    static int switches(int key) {
        switch (key) {
            case Integer.MIN_VALUE: return 1;
            case -7: return 2;
            case 1000: return 3;
            case Integer.MAX_VALUE: return 4;
            default:
        }
        switch (key + 1) {
            case -1: return 5;
            case 0: return 6;
            case 2: return 7;
            default: return 8;
        }
    }

    static String nine(int a, int b, int c, int d, int e, int f, int g, Object h, Object i, long j) {
        collect(0);
        return "" + a + b + c + d + e + f + g + h + i + j;
    }

    public static void main(String[] args) throws Throwable {
        overwrittenLocals(2, 11, 1.5, 2.5f);
        shuffles(new Box(), new long[2], 0.5);
        double[] doubles = {Double.NaN, -1e30, 0, 1};
        for (double x : doubles) System.out.println(comparisons(x, 0, (float) x, (long) x));
        for (int key : new int[] {Integer.MIN_VALUE, -8, -7, -2, -1, 0, 1, 2, 1000, Integer.MAX_VALUE}) System.out.print(switches(key));
        System.out.println(" " + Integer.MIN_VALUE / (args.length - 1) + " " + Long.MIN_VALUE % (args.length - 1L));

        // Resolving these runs initialisers that collect while young objects are in a local and in the accumulator.
        Object young = new StringBuilder("local");
        System.out.println(Slow.join(young, new StringBuilder("fresh")));
        Other.slot = new StringBuilder("stored");
        System.out.println(Other.slot);

        Derived derived = new Derived() {};
        System.out.println(derived.many(1, 2, 3, young, 4, 5, 6, "seven".repeat(2)));
        MethodType type = MethodType.fromMethodDescriptorString("(IIIIIIILjava/lang/Object;Ljava/lang/Object;J)Ljava/lang/String;", null);
        MethodHandle handle = MethodHandles.lookup().findStatic(OperandForms.class, "nine", type);
        System.out.println((String) handle.invokeExact(1, 2, 3, 4, 5, 6, 7, young, (Object) new StringBuilder("x"), 1L << 40));
    }
}
