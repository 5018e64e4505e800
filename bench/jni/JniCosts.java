import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.function.IntConsumer;

/** Prints the processor time of an empty JNI call, a call back into Java and a copy of 16 ints: the best of several rounds. */
public class JniCosts {
    static final int CALLS = 1_000_000, ROUNDS = 8;

    static native void empty();
    static native void callBack(int count);
    static native void copyRegion(int[] array, int count);

    static int target(int n) { return n; }

    static void measure(String name, IntConsumer calls) {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = clock.getCurrentThreadCpuTime();
            calls.accept(CALLS);
            best = Math.min(best, clock.getCurrentThreadCpuTime() - start);
        }
        System.out.printf("%-12s %6.1f ns%n", name, (double) best / CALLS);
    }

    public static void main(String[] args) {
        System.loadLibrary("costs");
        measure("empty call", count -> { for (int i = 0; i < count; i++) empty(); });
        measure("call back", JniCosts::callBack);
        measure("array region", count -> copyRegion(new int[32], count));
    }
}
