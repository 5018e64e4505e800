// Downcalls with registers, stack, structs, variable arguments and errno; upcalls, also from a thread that C made.
// run: --enable-native-access=ALL-UNNAMED {main}
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.Arrays;

public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type, options);
    }

    static MemorySegment callback(String name, FunctionDescriptor type, Arena arena) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignCalls.class, name, type.toMethodType()), type, arena);
    }

    static int compare(MemorySegment a, MemorySegment b) { return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0)); }

    static volatile Thread adopted;

    static MemorySegment onThread(MemorySegment argument) {
        adopted = Thread.currentThread();
        return MemorySegment.ofAddress(argument.address() + 1);
    }

    static MemorySegment mix(long a, long b, long c, long d, long e, long f, int g, float h, double i) {
        MemorySegment pair = Arena.ofAuto().allocate(16);
        pair.set(JAVA_LONG, 0, a + b + c + d + e + f + g);
        pair.set(JAVA_DOUBLE, 8, h + i);
        return pair;
    }

    public static void main(String[] args) throws Throwable {
        try (Arena arena = Arena.ofShared()) {
            FunctionDescriptor length = FunctionDescriptor.of(JAVA_LONG, ADDRESS);
            System.out.println((long) function("strlen", length).invokeExact(arena.allocateFrom("héllo")));
            System.out.println((long) function("strlen", length, Linker.Option.critical(true)).invokeExact(MemorySegment.ofArray(new byte[] {1, 2, 3, 0}).asSlice(1)));
            System.out.println((float) function("ldexpf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_INT)).invokeExact(1.5f, -2));
            System.out.println((int) function("atoi", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invokeExact(arena.allocateFrom("-7")));

            MemorySegment division = (MemorySegment) function("ldiv", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG))
                .invokeExact((SegmentAllocator) arena, 47L, 5L);
            System.out.println(Arrays.toString(division.toArray(JAVA_LONG)));

            MemorySegment text = arena.allocate(64);
            function("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG), Linker.Option.firstVariadicArg(3))
                .invoke(text, 64L, arena.allocateFrom("%d %.2f %d %d %d %ld"), 1, 2.5, 3, 4, -5, 6L);
            System.out.println(text.getString(0));

            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            int closed = (int) function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno")).invokeExact(state, -1);
            System.out.println(closed + " " + state.get(JAVA_INT, 0));

            MemorySegment numbers = arena.allocateFrom(JAVA_INT, 5, -1, 9, 3);
            AddressLayout element = ADDRESS.withTargetLayout(JAVA_INT);
            function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invokeExact(numbers, 4L, 4L, callback("compare", FunctionDescriptor.of(JAVA_INT, element, element), arena));
            System.out.println(Arrays.toString(numbers.toArray(JAVA_INT)));

            FunctionDescriptor wide = FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_DOUBLE),
                JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_FLOAT, JAVA_DOUBLE);
            MemorySegment pair = (MemorySegment) LINKER.downcallHandle(callback("mix", wide, arena), wide).invoke(arena, 1L, 2L, 3L, 4L, 5L, 6L, -70, 0.5f, 0.25);
            System.out.println(pair.get(JAVA_LONG, 0) + " " + pair.get(JAVA_DOUBLE, 8));

            MemorySegment word = arena.allocate(JAVA_LONG);
            function("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG))
                .invoke(word, MemorySegment.NULL, callback("onThread", FunctionDescriptor.of(ADDRESS, ADDRESS), arena), 41L);
            function("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS)).invoke(word.get(JAVA_LONG, 0), word);
            System.out.println(word.get(JAVA_LONG, 0) + " " + adopted.isDaemon() + " " + adopted.isAlive());

            int[] errno = {0};
            function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"), Linker.Option.critical(true))
                .invoke(MemorySegment.ofArray(errno), -1);
            System.out.println(errno[0]);

            long hash = 0;
            for (int size = 0; size < 200; size++) {
                text = arena.allocate(256);
                text.asSlice(size % 9, size).fill((byte) -size);
                hash = hash * 31 + Arrays.hashCode(text.toArray(JAVA_BYTE));
            }
            System.out.println(hash);
        }
    }
}
