// Virtual threads yield at any depth, keep their frames across collections and deoptimisation, and show their stacks.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreads {
    static class Step { long of(long x) { return x + 1; } }
    static volatile Step step = new Step();

    static long descend(int depth, long a, double b, String text, int c, int d, int e, int f, int g, Object last) {
        int[] mine = {depth};
        if (depth == 0) Thread.yield();
        long below = depth == 0 ? 0 : descend(depth - 1, a + 1, b * 2, text + "x", c, d, e, f, g, mine);
        return step.of(below) + a + (long) b + text.length() + mine[0] + g + ((int[]) last).length;
    }

    static void parked() { LockSupport.park(); }

    static void parkedBelow(int depth) {
        if (depth == 0) parked(); else parkedBelow(depth - 1);
    }

    public static void main(String[] args) throws Exception {
        AtomicLong total = new AtomicLong();
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 2000; i++) {
                int n = i;
                pool.submit(() -> {
                    if (n == 1000) step = new Step() { long of(long x) { return 1 + x; } };
                    if (n % 500 == 0) System.gc();
                    Thread before = Thread.currentThread();
                    total.addAndGet(descend(n % 20, n, 1, "", 1, 2, 3, 4, 5, new int[1]));
                    Thread.sleep(1);
                    if (Thread.currentThread() != before) total.set(-1);
                    return null;
                });
            }
        }
        System.out.println(total);

        Thread sleeper = Thread.ofVirtual().name("sleeper").start(VirtualThreads::parked);
        while (sleeper.getState() != Thread.State.WAITING) Thread.yield();
        System.out.println(Arrays.stream(sleeper.getStackTrace()).map(StackTraceElement::getMethodName).dropWhile(m -> !m.equals("parked")).toList());
        sleeper.interrupt();
        sleeper.join();

        Thread deep = Thread.startVirtualThread(() -> parkedBelow(2500));
        while (deep.isAlive() && deep.getState() != Thread.State.WAITING) Thread.yield();
        Thread small = new Thread(null, () -> System.out.println(deep.getStackTrace().length > 1000), "small stack", 1);
        small.start();
        small.join();

        Thread.ofVirtual().start(() -> {
            try { Thread.sleep(1); throw new IllegalStateException(); } catch (Exception e) { System.out.println(e.getStackTrace().length); }
            System.out.println(Initialising.VALUE);
        }).join();
    }

    static class Initialising {
        static final String VALUE;
        static {
            LockSupport.parkNanos(1_000_000);
            VALUE = "parked while pinned";
        }
    }
}
