// A full heap is an error that the program survives, and comes only after soft references have been cleared.
// modes: default interpreter jit
// run: -Xmx24m {main}
// run: -Xmx24m -Xmn4m -Xms24m {main}
import java.lang.ref.SoftReference;

public class HeapLimits {
    static Object[] hoard;

    /** The error is thrown while the locals that its handler needs are in registers. */
    static boolean fillInCompiledCode(int a, int b, int c, String text) {
        int turns = 0;
        Object[] chain = null;
        try {
            for (; ; turns++, a += 3, b += 5, c += 7) chain = new Object[] {chain, text};
        } catch (OutOfMemoryError e) {
            int length = 0;
            for (; chain != null && chain[1] == text; chain = (Object[]) chain[0]) length++;
            return length == turns && a == 3 * (turns + 1) && b == 5 * (turns + 1) && c == 7 * (turns + 1);
        }
    }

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
        System.out.println("locals intact " + fillInCompiledCode(3, 5, 7, "text"));
        Runtime runtime = Runtime.getRuntime();
        System.gc();
        long free = runtime.freeMemory(), total = runtime.totalMemory();
        System.out.println(0 < free && free < total && total <= runtime.maxMemory() && runtime.maxMemory() <= 24 << 20);
    }
}
