// A dump shows the state, frames and locks of virtual threads, mounted or not, and a carrier has frames of its own.
// modes: default gc
import module java.base;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

public class ThreadDumps {
    static class Outer {}
    static class Inner {}

    static final Object OUTER = new Outer(), INNER = new Inner();
    static volatile boolean spinning, done;

    static void hold() { synchronized (OUTER) { await(); } }

    static void await() {
        synchronized (INNER) {
            try { INNER.wait(); } catch (InterruptedException expected) {}
        }
    }

    static void enter() { synchronized (OUTER) { done = true; } }

    static void park() { while (!done) LockSupport.park(INNER); }

    static void spin() {
        spinning = true;
        while (!done) {}
    }

    static Thread start(String name, Runnable task, Thread.State state) throws InterruptedException {
        Thread thread = Thread.ofVirtual().name(name).start(task);
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    void main() throws Exception {
        Thread holder = start("holder", ThreadDumps::hold, Thread.State.WAITING);
        start("enterer", ThreadDumps::enter, Thread.State.BLOCKED);
        start("parker", ThreadDumps::park, Thread.State.WAITING);
        start("spinner", ThreadDumps::spin, Thread.State.RUNNABLE);
        while (!spinning) Thread.sleep(1);

        Path file = Path.of("dump").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        for (String entry : Stream.of(Files.readString(file).split("\n\n")).filter(e -> e.contains("\" virtual ")).map(e -> e.replaceFirst("#\\d+ ", "")).sorted().toList()) {
            entry.lines().filter(line -> !line.contains("java.base")).forEach(line -> IO.println(line.replaceAll("@\\w+|:\\d+\\)| \\d{4}-.*", "")));
        }
        IO.println(Thread.getAllStackTraces().values().stream().flatMap(Stream::of).anyMatch(frame -> frame.getMethodName().equals("spin")));
        holder.interrupt();
        holder.join();
    }
}
