import java.util.function.IntConsumer;
import java.util.function.LongSupplier;

/** What the loads on the collector and the threads share. */
final class Load {
    private Load() { }

    /** Times as many iterations as the first argument says, and prints their checksum. */
    static void measure(String[] args, LongSupplier iteration) {
        long checksum = 0;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            long start = System.nanoTime();
            checksum = checksum * 31 + iteration.getAsLong();
            System.err.println("iteration_ns " + (System.nanoTime() - start));
        }
        System.out.println(checksum);
    }

    static int scale(String[] args) { return Integer.parseInt(args[1]); }

    interface Work { void run(int number) throws InterruptedException; }

    /** Runs work on each of some new threads, and waits for them. */
    static void together(int count, Work work) {
        IntConsumer body = number -> {
            try {
                work.run(number);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int number = i;
            threads[i] = new Thread(() -> body.accept(number));
            threads[i].start();
        }
        try {
            for (Thread thread : threads) thread.join();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
