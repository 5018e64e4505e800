// With one carrier, none of this ends unless virtual threads unmount while they hold, enter and wait on monitors.
// run: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 {main}
import java.util.*;

public class VirtualMonitors {
    static final ScopedValue<Integer> NUMBER = ScopedValue.newInstance();
    static int turn, sum;

    static synchronized void add() throws InterruptedException {
        int before = sum;
        synchronized (VirtualMonitors.class) { Thread.sleep(1); }
        sum = before + NUMBER.get();
    }

    static void takeTurn(Object lock) throws InterruptedException {
        synchronized (lock) {
            synchronized (lock) { while (turn != NUMBER.get()) lock.wait(); }
            turn++;
            lock.notifyAll();
        }
    }

    void main() throws Exception {
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int i = 59; i >= 0; i--) {
            int number = i;
            Thread.Builder builder = i % 10 == 0 ? Thread.ofPlatform() : Thread.ofVirtual();
            threads.add(builder.start(() -> ScopedValue.where(NUMBER, number).run(() -> {
                try { add(); takeTurn(lock); } catch (InterruptedException e) { throw new AssertionError(e); }
            })));
        }
        System.gc();
        for (Thread thread : threads) thread.join();
        IO.println(sum + " " + turn);

        Thread waiter = Thread.ofVirtual().start(() -> {
            synchronized (lock) {
                try {
                    lock.wait(5);
                    IO.println("timed out");
                    lock.wait();
                } catch (InterruptedException e) {
                    IO.println("interrupted " + Thread.holdsLock(lock) + " " + Thread.interrupted());
                }
            }
        });
        while (waiter.getState() != Thread.State.WAITING) Thread.sleep(1);
        waiter.interrupt();
        waiter.join();

        // Every third gives up waiting, and so leaves from the middle of the queue.
        threads.clear();
        sum = 0;
        for (int i = 0; i < 300; i++) {
            long patience = i % 3 == 1 ? 1 : 0;
            threads.add(Thread.startVirtualThread(() -> {
                synchronized (lock) {
                    try { lock.wait(patience); } catch (InterruptedException e) { throw new AssertionError(e); }
                    sum++;
                }
            }));
        }
        for (Thread thread : threads) while (thread.isAlive() && thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        IO.println(sum);
        synchronized (lock) { lock.notifyAll(); }
        for (Thread thread : threads) thread.join();
        IO.println(sum);
    }
}
