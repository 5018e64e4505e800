// Lock contention: four threads take one monitor, and then one ReentrantLock, for a little work each time.
import java.util.concurrent.locks.ReentrantLock;

public class ThreadContention {
    static final ReentrantLock LOCK = new ReentrantLock();
    static long total;

    static synchronized void addInMonitor(int amount) { total += amount; }

    static void addInLock(int amount) {
        LOCK.lock();
        try {
            total += amount;
        } finally {
            LOCK.unlock();
        }
    }

    public static void main(String[] args) {
        int turns = 500_000 * Load.scale(args);
        Load.measure(args, () -> {
            Load.together(4, number -> { for (int i = 0; i < turns; i++) addInMonitor(i ^ number); });
            Load.together(4, number -> { for (int i = 0; i < turns; i++) addInLock(i ^ number); });
            return total;
        });
    }
}
