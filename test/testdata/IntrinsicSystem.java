import java.lang.reflect.*;

// Clocks, lock queries and caller checks, in loops hot enough to be compiled.
// releases: all
public class IntrinsicSystem {
    static class Vault {
        static int read(Field field) throws Exception {
            return field.getInt(null);
        }
    }

    private static int secret = 7;

    static boolean refused(Field field) {
        try {
            field.getInt(null);
            return false;
        } catch (IllegalAccessException e) {
            return e.getMessage().startsWith("class IntrinsicSystem cannot access");
        }
    }

    public static void main(String[] args) throws Exception {
        long nanos = System.nanoTime(), millis = System.currentTimeMillis();
        Thread.sleep(20);
        System.out.println(System.nanoTime() - nanos >= 20_000_000 && System.currentTimeMillis() - millis >= 19);
        System.out.println(Math.abs(System.currentTimeMillis() - java.time.Instant.now().toEpochMilli()) < 60_000);

        Field own = IntrinsicSystem.class.getDeclaredField("secret"), foreign = Integer.class.getDeclaredField("digits");
        Class<?>[] classes = {int.class, int[].class, Vault.class, Runnable.class};
        Object outer = new Object(), inner = new Object();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += Vault.read(own) + classes[i & 3].getModifiers() + (refused(foreign) ? 1 : 0);
            synchronized (outer) {
                synchronized (classes) {
                    outer.notifyAll();
                    if (!Thread.holdsLock(outer) || Thread.holdsLock(inner)) throw new AssertionError();
                }
            }
        }
        System.out.println(sum);
        try {
            inner.notify();
        } catch (IllegalMonitorStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
