// NullPointerException says what failed and which expression was null.
// run: {main}
// run: -cp {classes}/without-names NullMessages
// setup: {jdk}/bin/javac -g:none -d without-names {here}/NullMessages.java
import java.util.function.Supplier;

public class NullMessages {
    static NullMessages root;
    static int[][] grid = new int[3][];
    NullMessages next;
    long wide;
    int count;

    static NullMessages none(String s, StringBuilder b, Object[] o, long j) { return null; }
    static int two() { return 2; }

    static void parameter(long a, String b) { b.length(); }
    static void reassigned(String a) { a = null; a.length(); }
    static void maybeReassigned(String a, boolean b) { if (b) a = "x"; a.length(); }
    static void reassignedLater(String a) { for (int i = 0; i < 2; i++) { a.length(); a = null; } }
    static void inHandler(String a) { try { a = null; throw new Error(); } catch (Error e) { a.length(); } }
    static void either(boolean b, String x, String y) { (b ? x : y).length(); }
    static void incremented(int[][] a, int i) { i++; a[i][0] = 1; }
    void viaThis() { next.next = this; }

    static void show(Runnable code) {
        try {
            code.run();
            System.out.println("no exception");
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) {
        show(() -> parameter(1, null));
        show(() -> reassigned("a"));
        show(() -> maybeReassigned(null, false));
        show(() -> reassignedLater("a"));
        show(() -> inHandler("a"));
        show(() -> either(true, null, null));
        show(() -> incremented(grid, 0));
        show(() -> new NullMessages().viaThis());
        show(() -> root.wide = 5);
        show(() -> root.count++);
        show(() -> none("", null, null, 0).hashCode());
        show(() -> grid[two()][0]++);
        show(() -> grid[two() - 1].clone());
        show(() -> { int[] at = {1}; System.out.println(grid[at[0]].length); });
        show(() -> { boolean[] flags = null; flags[0] = true; });
        show(() -> { double[] values = null; values[0] = 1; });
        show(() -> { Object o = null; System.out.println(((Object[]) o)[300]); });
        show(() -> { throw null; });
        show(() -> { synchronized (root) { root = null; } });
        show(() -> { Supplier<Integer> s = () -> null; int i = s.get(); });
        show(() -> {
            NullMessages n = null;
            for (int i = 0; i < 7; i++) { NullMessages m = new NullMessages(); m.next = n; n = m; }
            n.next.next.next.next.next.next.next.count = 1;
        });
        show(() -> { int[][][][][][][] deep = new int[1][1][1][1][1][1][]; deep[0][0][0][0][0][0][0] = 1; });
        show(() -> { throw new NullPointerException(); });
        show(() -> System.arraycopy(null, 0, null, 0, 0));
    }
}
