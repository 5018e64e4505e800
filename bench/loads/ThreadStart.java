// Thread start: threads that do almost nothing, one at a time and in crowds.
import java.util.concurrent.atomic.AtomicLong;

public class ThreadStart {
    public static void main(String[] args) {
        AtomicLong total = new AtomicLong();
        Load.measure(args, () -> {
            for (int i = 0; i < 500 * Load.scale(args); i++) Load.together(1, total::addAndGet);
            for (int i = 0; i < 10 * Load.scale(args); i++) Load.together(50, total::addAndGet);
            return total.get();
        });
    }
}
