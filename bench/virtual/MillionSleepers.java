import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;

/** Starts virtual threads that each sleep once, and waits for them all. It takes [threads] [milliseconds], and needs JDK 21. */
public class MillionSleepers {
    public static void main(String[] args) {
        int threads = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        long millis = args.length > 1 ? Long.parseLong(args[1]) : 1000;
        LongAdder finished = new LongAdder();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < threads; i++) {
                executor.submit(() -> {
                    Thread.sleep(millis);
                    finished.increment();
                    return null;
                });
            }
        }
        System.out.println(finished.sum());
    }
}
