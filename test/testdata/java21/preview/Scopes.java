// Scoped values nest, survive unmounting and are restored after a stack overflow.
import java.util.NoSuchElementException;

public class Scopes {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    static void descend() { ScopedValue.where(DEPTH, DEPTH.get() + 1).run(Scopes::descend); }

    static void sumWhileYielding() {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            if (i % 1000 == 0) Thread.yield();
            sum += DEPTH.get();
        }
        if (sum != 20_000L * DEPTH.get()) System.out.println("saw another thread's value");
    }

    public static void main(String[] args) throws Exception {
        ScopedValue.where(DEPTH, 1).run(() -> {
            ScopedValue.where(DEPTH, 2).run(() -> System.out.println(DEPTH.get()));
            try {
                descend();
            } catch (StackOverflowError e) {
                System.out.println(DEPTH.get());
            }
        });
        Thread[] threads = new Thread[8];
        for (int i = 0; i < threads.length; i++) {
            int value = i;
            threads[i] = Thread.startVirtualThread(() -> ScopedValue.where(DEPTH, value).run(Scopes::sumWhileYielding));
        }
        for (Thread thread : threads) thread.join();
        try {
            DEPTH.get();
        } catch (NoSuchElementException e) {
            System.out.println("unbound");
        }
    }
}
