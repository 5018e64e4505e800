import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/** Says how far it has counted between the lines of -XX:+PrintCompilation. */
public class Counters {
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle CALL = SITE.dynamicInvoker();

    static void called(int n) { System.out.println("call " + n); }

    static void loop() {
        for (int i = 1; i <= 9; i++) System.out.println("turn " + i);
    }

    static int fickle() throws Throwable { return (int) CALL.invokeExact(); }

    public static void main(String[] args) throws Throwable {
        for (int i = 1; i <= 6; i++) called(i);
        loop();
        long sum = 0;
        for (int target = 1; target <= 100; target++) {
            SITE.setTarget(MethodHandles.constant(int.class, target));
            for (int i = 0; i < 200; i++) sum += fickle();
        }
        System.out.println("sum " + sum);
    }
}
