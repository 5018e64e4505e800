// A signal runs its Java handler, and SIGTERM runs the shutdown hooks.
// releases: all
// status: 143
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

public class ThreadSignals {
    public static void main(String[] args) throws Exception {
        CountDownLatch handled = new CountDownLatch(1);
        Signal.handle(new Signal("USR1"), signal -> { System.out.println(signal); handled.countDown(); });
        Signal.raise(new Signal("USR1"));
        handled.await();
        try { Signal.handle(new Signal("SEGV"), signal -> { }); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        Thread.sleep(60_000);
    }
}
