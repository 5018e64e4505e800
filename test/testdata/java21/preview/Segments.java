// Downcalls and upcalls, also from a virtual thread, and a shared arena that is closed under its readers.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

public class Segments {
    static final Linker LINKER = Linker.nativeLinker();
    static final MethodHandle ABS = function("labs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    static final MethodHandle SCALE = function("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT));
    static final MethodHandle SORT = function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));

    static MethodHandle function(String name, FunctionDescriptor type) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), type);
    }

    static int compare(MemorySegment a, MemorySegment b) {
        Thread.yield();
        if (a.get(JAVA_INT, 0) == 9) System.gc();
        return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static void sort() {
        try (Arena arena = Arena.ofConfined()) {
            AddressLayout element = ADDRESS.withTargetLayout(JAVA_INT);
            FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, element, element);
            MethodHandle compare = MethodHandles.lookup().findStatic(Segments.class, "compare", type.toMethodType());
            MemorySegment numbers = arena.allocate(16, 4).copyFrom(MemorySegment.ofArray(new int[] {9, -1, 5, 3}));
            SORT.invokeExact(numbers, 4L, 4L, LINKER.upcallStub(compare, type, arena));
            System.out.println(Arrays.toString(numbers.toArray(JAVA_INT)));
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static long sum(MemorySegment segment) {
        long sum = 0;
        for (long i = 0; i < segment.byteSize(); i += 1024) sum += segment.get(JAVA_INT, i);
        return sum;
    }

    // The segment is large enough to be unmapped when it is freed, so a read that came too late would crash.
    static void closeUnderReader() throws InterruptedException {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(40 << 20, 8);
        AtomicLong rounds = new AtomicLong();
        Thread reader = Thread.ofPlatform().start(() -> {
            try {
                while (sum(segment) == 0) rounds.incrementAndGet();
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
        });
        while (rounds.get() < 3) Thread.sleep(1);
        while (segment.scope().isAlive()) {
            try {
                arena.close();
            } catch (IllegalStateException inUse) { // 21 may refuse
                Thread.onSpinWait();
            }
        }
        reader.join();
    }

    public static void main(String[] args) throws Throwable {
        double total = 0;
        for (int i = 0; i < 20_000; i++) total += (long) ABS.invokeExact((long) -i) + (double) SCALE.invokeExact(0.5, i & 3);
        System.out.println(total);
        sort();
        Thread.startVirtualThread(Segments::sort).join();
        for (int i = 0; i < 3; i++) closeUnderReader();
    }
}
