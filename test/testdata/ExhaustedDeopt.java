// The heap runs out, with nothing to spare, in a frame whose objects the compiler has left out. Its handler still runs.
// run: -Xmx16m -XX:CompileCommand=dontinline,ExhaustedDeopt::hoard {main}
// modes: default jit
public class ExhaustedDeopt {
    static Object[] hoard;

    static final class Tally {
        final long[] recent = new long[8];
        int count;
    }

    /** Takes whatever the VM frees for handlers, as other threads would. */
    static void hoard(int failures) {
        while (failures > 0) {
            try {
                hoard = new Object[] {hoard, new long[failures > 20 ? 1000 : 0]};
            } catch (OutOfMemoryError e) {
                failures--;
            }
        }
    }

    static int attempt(int failures) {
        Tally tally = new Tally();
        try {
            tally.recent[3] = ++tally.count + failures;
            hoard(failures);
            hoard = new Object[] {hoard, new long[100]};
            return 0;
        } catch (OutOfMemoryError e) {
            hoard = null;
            return (int) tally.recent[3] + tally.count;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 30_000; i++) {
            attempt(0);
            hoard = null;
        }
        Thread.sleep(200);
        System.out.println(attempt(30));
    }
}
