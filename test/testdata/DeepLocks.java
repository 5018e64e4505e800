// Compiled recursion that holds many locks in each small frame overflows its stack cleanly, while the collector reads its locks.
// run: -Xss256k {main}
public class DeepLocks {
    static final Object A = new Object(), B = new Object(), C = new Object();

    static void descend(int depth) {
        synchronized (A) { synchronized (B) { synchronized (C) { synchronized (DeepLocks.class) { synchronized (Object.class) {
            if (depth > 0) descend(depth - 1);
        } } } } }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2000; i++) descend(20);
        Thread collector = new Thread(() -> { for (int i = 0; i < 5; i++) System.gc(); });
        collector.start();
        int overflows = 0, rounds = 0;
        for (; rounds < 3 || collector.isAlive(); rounds++) {
            try {
                descend(Integer.MAX_VALUE);
            } catch (StackOverflowError e) {
                overflows++;
            }
        }
        System.out.println((overflows == rounds) + " " + Thread.holdsLock(A));
    }
}
