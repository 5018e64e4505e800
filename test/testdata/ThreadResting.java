// Objects that only a waiting thread's frames refer to outlive the collections that pass those frames by.
import java.util.concurrent.SynchronousQueue;

public class ThreadResting {
    static final SynchronousQueue<Integer> TURNS = new SynchronousQueue<>();
    static volatile Object litter;

    static long descend(int depth) throws InterruptedException {
        long[] mine = {depth * 7L};
        TURNS.take();
        String later = "after " + depth;
        TURNS.take();
        return (depth == 0 ? 0 : descend(depth - 1)) * 31 + mine[0] + later.hashCode();
    }

    public static void main(String[] args) throws InterruptedException {
        Thread waiter = new Thread(() -> {
            try {
                System.out.println(descend(3));
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        waiter.start();
        for (int turn = 0; turn < 8; turn++) {
            for (int i = 0; i < 2000; i++) litter = new byte[16_000];
            if (turn == 5) System.gc();
            TURNS.put(turn);
        }
    }
}
