// Thread.stop ends a loop that makes no call, and releases its lock.
public class ThreadStop {
    static volatile long turns;

    @SuppressWarnings({"deprecation", "removal"})
    public static void main(String[] args) throws Exception {
        Thread spinner = new Thread(() -> {
            try {
                synchronized (ThreadStop.class) { for (;;) turns++; }
            } catch (ThreadDeath e) {
                System.out.println("stopped, holding " + Thread.holdsLock(ThreadStop.class));
            }
        });
        spinner.start();
        while (turns < 1_000_000) Thread.yield();
        spinner.stop();
        spinner.join();
    }
}
