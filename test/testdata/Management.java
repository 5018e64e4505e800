// The management beans report what has really happened.
// run: -Xmx64m {main}
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.io.*;
import java.lang.management.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class Management {
    static final com.sun.management.ThreadMXBean THREADS = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final long MARKER = 0x0123456789ABCDEFL;
    static Object held;

    static void memory() throws Exception {
        BlockingQueue<String> events = new LinkedBlockingQueue<>();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((notification, unused) -> {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()")) events.add(info.getGcAction() + " " + (info.getGcInfo().getId() == collector.getCollectionCount() && (Integer) info.getGcInfo().get("GcThreadCount") > 0));
            }, null, null);
        }
        System.gc();
        System.out.println(events.take());

        BlockingQueue<String> crossings = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, unused) -> crossings.add(n.getType()), null, null);
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getType() == MemoryType.HEAP && p.isUsageThresholdSupported()).findAny().get();
        old.setUsageThreshold(old.getUsage().getUsed() + (4 << 20));
        held = new byte[8 << 20];
        System.gc();
        System.out.println(crossings.take() + " " + old.getUsageThresholdCount() + " " + (old.getPeakUsage().getUsed() >= 8 << 20) + " " + (old.getCollectionUsage().getUsed() >= 8 << 20));

        long before = THREADS.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) held = new byte[10_000];
        System.out.println("allocated MB " + (THREADS.getCurrentThreadAllocatedBytes() - before) / 1_000_000);
    }

    static void threads() throws Exception {
        THREADS.setThreadContentionMonitoringEnabled(true);
        Object monitor = new StringBuilder();
        ReentrantLock lock = new ReentrantLock();
        CyclicBarrier both = new CyclicBarrier(2);
        Thread first = daemon("first", () -> { synchronized (monitor) { both.await(); lock.lock(); } return null; });
        daemon("second", () -> { lock.lock(); both.await(); synchronized (monitor) { return null; } });
        while (THREADS.findDeadlockedThreads() == null) Thread.sleep(1);
        Thread.sleep(20);
        Set<String> lines = new TreeSet<>();
        for (ThreadInfo info : THREADS.getThreadInfo(THREADS.findDeadlockedThreads(), true, true)) {
            lines.add(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName()
                + ", holds " + info.getLockedMonitors().length + " and " + info.getLockedSynchronizers().length + ", timed " + (info.getBlockedTime() + info.getWaitedTime() >= 15));
        }
        lines.forEach(System.out::println);
        System.out.println(THREADS.findMonitorDeadlockedThreads() + " " + THREADS.getThreadInfo(1_000_000) + " " + THREADS.getThreadCpuTime(1_000_000)
            + " " + (THREADS.getThreadCpuTime(first.getId()) < THREADS.getCurrentThreadCpuTime()) + " " + (THREADS.getPeakThreadCount() >= THREADS.getThreadCount()));
        Object dump = ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
            new Object[] {new String[0]}, new String[] {String[].class.getName()});
        System.out.println("thread dump " + dump.toString().contains("Java-level deadlock"));
    }

    static Thread daemon(String name, Callable<?> body) {
        Thread thread = new Thread(new FutureTask<>(body), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void system() throws Exception {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long open = system.getOpenFileDescriptorCount();
        try (var file = new FileOutputStream("file")) {
            System.out.println("descriptors " + (system.getOpenFileDescriptorCount() - open) + ", CPU time " + (system.getProcessCpuTime() > 0));
        }
        var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        diagnostics.setVMOption("HeapDumpPath", "here");
        System.out.println(diagnostics.getVMOption("MaxHeapSize").getValue() + " " + diagnostics.getVMOption("UseCompressedOops").getValue() + " " + diagnostics.getVMOption("HeapDumpPath"));
        held = new long[] {MARKER, MARKER, MARKER};
        diagnostics.dumpHeap("heap.hprof", true);
        System.out.println(java.nio.file.attribute.PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of("heap.hprof"))) + " marked arrays " + readDump("heap.hprof"));
    }

    /** Parses every entry of a heap dump, and counts the arrays of three markers. */
    static int readDump(String path) throws IOException {
        var in = java.nio.ByteBuffer.wrap(Files.readAllBytes(Path.of(path))).position(31);
        int[] sizes = {0, 0, 8, 0, 1, 2, 4, 8, 1, 2, 4, 8}, rootSizes = {0, 16, 16, 16, 12, 8, 12, 8, 16};
        int found = 0;
        while (in.hasRemaining()) {
            int tag = in.get(), end = in.getInt(in.position() + 4) + in.position() + 8;
            for (in.getLong(); tag == 0x1C && in.position() < end; ) {
                int entry = in.get(), at = in.position();
                switch (entry) {
                    case 0x20 -> {
                        in.position(at + 66);
                        for (int statics = in.getShort(); statics > 0; statics--) in.position(in.position() + 9 + sizes[in.get(in.position() + 8)]);
                        in.position(in.position() + 2 + 9 * in.getShort(in.position()));
                    }
                    case 0x21 -> in.position(at + 24 + in.getInt(at + 20));
                    case 0x22 -> in.position(at + 24 + 8 * in.getInt(at + 12));
                    case 0x23 -> {
                        if (in.get(at + 16) == 11 && in.getInt(at + 12) == 3 && in.getLong(at + 17) == MARKER && in.getLong(at + 33) == MARKER) found++;
                        in.position(at + 17 + sizes[in.get(at + 16)] * in.getInt(at + 12));
                    }
                    default -> in.position(at + (entry == -1 ? 8 : rootSizes[entry]));
                }
            }
            if (tag == 0x1C && in.position() != end) throw new IOException("an entry overruns its segment");
            in.position(end);
        }
        return found;
    }

    public static void main(String[] args) throws Exception {
        memory();
        threads();
        system();
    }
}
