// A full heap is an error that the program survives, and comes only after soft references have been cleared.
// run: -Xmx24m {main}
// run: -Xmx24m -Xmn4m -Xms24m {main}
import java.lang.ref.SoftReference;

public class HeapLimits {
    static Object[] hoard;

    public static void main(String[] args) {
        for (int size : new int[] {100, 10_000, 1_000_000}) {
            SoftReference<Object> soft = new SoftReference<>(new byte[size]);
            long held = 0;
            try {
                for (; ; held += size + 32) hoard = new Object[] {hoard, new byte[size]};
            } catch (OutOfMemoryError e) {
                hoard = null;
                System.out.println(size + ": " + e.getMessage() + ", over a third used " + (held > 8 << 20) + ", soft " + soft.get());
            }
        }
        Runtime runtime = Runtime.getRuntime();
        System.gc();
        long free = runtime.freeMemory(), total = runtime.totalMemory();
        System.out.println(0 < free && free < total && total <= runtime.maxMemory() && runtime.maxMemory() <= 24 << 20);
    }
}
