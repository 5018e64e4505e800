// Unsafe makes uninitialised arrays only of primitives, in compiled code too.
// run: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED {main}
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class UninitializedArrays {
    static final MethodHandle ALLOCATE;

    static {
        try {
            Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
            ALLOCATE = MethodHandles.lookup().findVirtual(unsafe, "allocateUninitializedArray", MethodType.methodType(Object.class, Class.class, int.class))
                    .bindTo(unsafe.getMethod("getUnsafe").invoke(null));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int attempt(int length) throws Throwable {
        int made = ((long[]) (Object) ALLOCATE.invokeExact(long.class, length)).length;
        try {
            return ((Object[]) (Object) ALLOCATE.invokeExact(Object.class, length)).length - 1000;
        } catch (IllegalArgumentException e) {
            return made;
        }
    }

    public static void main(String[] args) throws Throwable {
        int total = 0;
        for (int i = 0; i < 3000; i++) total += attempt(i & 3);
        System.out.println(total);
    }
}
