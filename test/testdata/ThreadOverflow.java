// StackOverflowError follows the stack's size, can be caught at any depth, and leaves locks whole.
// releases: all

public class ThreadOverflow {
    static int depth;

    static void dive() { depth++; dive(); }

    static synchronized void diveLocked() { diveLocked(); }

    static void diveReflectively() throws Exception { ThreadOverflow.class.getDeclaredMethod("diveReflectively").invoke(null); }

    static int depthWith(long size) throws InterruptedException {
        Thread thread = new Thread(null, () -> {
            depth = 0;
            try { dive(); } catch (StackOverflowError expected) { }
        }, "diver", size);
        thread.start();
        thread.join();
        return depth;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(depthWith(64 << 20) > 10 * depthWith(256 << 10));
        try { diveLocked(); } catch (StackOverflowError e) {
            System.out.println(Thread.holdsLock(ThreadOverflow.class) + " " + e.getStackTrace().length + " " + e.getMessage());
        }
        try { diveReflectively(); } catch (Throwable e) {
            while (e.getCause() != null) e = e.getCause();
            System.out.println(e.getClass().getName());
        }
    }
}
