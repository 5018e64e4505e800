// Monitors under contention and collection, waits that end in each possible way, and misuse.
// releases: all
public class ThreadMonitors {
    static int count, turn;

    static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static void await(Object lock) {
        try { lock.wait(); } catch (InterruptedException e) { System.out.println("interrupted, holding " + Thread.holdsLock(lock)); }
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Thread[] adders = new Thread[6];
        for (int i = 0; i < adders.length; i++) {
            int me = i;
            adders[i] = start(() -> {
                for (int round = 0; round < 200; round++) {
                    synchronized (lock) {
                        synchronized (lock) {
                            while (turn % adders.length != me) await(lock);
                            turn++;
                            lock.notifyAll();
                        }
                    }
                    for (int n = 0; n < 100; n++) synchronized (lock) { count += new int[n + 1].length; }
                }
            });
        }
        System.gc();
        for (Thread adder : adders) adder.join();
        System.out.println(turn + " " + count);

        Thread waiter = start(() -> { synchronized (lock) { await(lock); } });
        awaitState(waiter, Thread.State.WAITING);
        synchronized (lock) {
            waiter.interrupt();
            awaitState(waiter, Thread.State.BLOCKED);
        }
        waiter.join();

        synchronized (lock) { lock.wait(1); }
        try { lock.notify(); } catch (IllegalMonitorStateException e) { System.out.println(e.getMessage()); }
        try { Thread.sleep(-1); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        Thread.currentThread().interrupt();
        try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException e) { System.out.println(e.getMessage() + " " + Thread.interrupted()); }
    }
}
