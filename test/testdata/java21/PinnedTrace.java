// On 21 the JDK can print where a virtual thread parks while it holds a monitor. On 25 that pins nothing.
// run: -Djdk.tracePinnedThreads=short {main}
// modes: default jit
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

public class PinnedTrace {
    static synchronized void outer() { inner(); }

    static void inner() {
        synchronized (System.err) {
            synchronized (System.in) { LockSupport.parkNanos(1_000_000); }
        }
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true));
        Thread.startVirtualThread(PinnedTrace::outer).join();
        List<String> frames = printed.toString().lines().skip(1).map(line -> line.strip().replaceAll("\\(.*\\)", "")).toList();
        List<String> expected = List.of("PinnedTrace.inner <== monitors:2", "PinnedTrace.outer <== monitors:1");
        out.println(frames.equals(Runtime.version().feature() == 21 ? expected : List.of()) ? "as expected" : frames);
    }
}
