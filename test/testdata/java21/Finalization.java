// run: {main} 60000
// run: --finalization=disabled {main} 100
// modes: default
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class Finalization {
    static final CountDownLatch FINALIZED = new CountDownLatch(1);

    @Override
    @SuppressWarnings("removal")
    protected void finalize() { FINALIZED.countDown(); }

    public static void main(String[] args) throws Exception {
        new Finalization();
        System.gc();
        System.out.println(FINALIZED.await(Long.parseLong(args[0]), TimeUnit.MILLISECONDS));
    }
}
