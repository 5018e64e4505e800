// Threads that hold every carrier get a free monitor, although one that needs a carrier was queued for it first.
public class VirtualPinnedEntry {
    static final Object LOCK = new Object();
    static int entries;

    static void enter() { synchronized (LOCK) { entries++; } }

    static class Settings {
        static { enter(); }

        static void use() { }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[Runtime.getRuntime().availableProcessors() + 1];
        synchronized (LOCK) {
            threads[0] = Thread.startVirtualThread(VirtualPinnedEntry::enter);
            while (threads[0].getState() != Thread.State.BLOCKED) Thread.sleep(10);
            for (int i = 1; i < threads.length; i++) threads[i] = Thread.startVirtualThread(() -> Settings.use());
            Thread.sleep(300);
        }
        for (Thread thread : threads) thread.join();
        System.out.println(entries);
    }
}
