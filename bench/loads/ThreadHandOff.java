// Queue hand-off: two producers feed two consumers through a short queue; then two threads take turns by wait and notify.
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

public class ThreadHandOff {
    static int turn;

    static synchronized void takeTurn(int number) throws InterruptedException {
        while (turn % 2 != number) ThreadHandOff.class.wait();
        turn++;
        ThreadHandOff.class.notify();
    }

    public static void main(String[] args) {
        int items = 50_000 * Load.scale(args);
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(16);
        AtomicLong total = new AtomicLong();
        Load.measure(args, () -> {
            Load.together(4, number -> {
                long sum = 0;
                for (int i = 0; i < items; i++) {
                    if (number < 2) queue.put(i);
                    else sum += queue.take();
                }
                total.addAndGet(sum);
            });
            Load.together(2, number -> { for (int i = 0; i < items / 20; i++) takeTurn(number); });
            return total.get() + turn;
        });
    }
}
