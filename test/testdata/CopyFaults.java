// Each way in which System.arraycopy refuses, and what it has copied by then.
// releases: all
import java.util.Arrays;

public class CopyFaults {
    static void copy(Object source, int from, Object target, int to, int length) {
        try { System.arraycopy(source, from, target, to, length); } catch (RuntimeException e) { System.out.println(e); }
    }

    public static void main(String[] args) {
        int[] ints = new int[4];
        copy(null, 0, ints, 0, 0);
        copy("text", 0, ints, 0, 0);
        copy(ints, 0, 7, 0, 0);
        copy(ints, 0, new long[4], 0, 1);
        copy(new String[1], 0, ints, 0, 1);
        copy(ints, -1, ints, 0, 1);
        copy(new String[1], 0, new String[2], -1, 1);
        copy(ints, 0, ints, 0, -1);
        copy(ints, 2, ints, 0, Integer.MAX_VALUE);
        copy(ints, 0, ints, 3, 2);
        String[] strings = new String[3];
        copy(new Object[] {"a", null, 3}, 0, strings, 0, 3);
        System.out.println(Arrays.toString(strings));
        copy(new Integer[] {1}, 0, strings, 0, 1);
    }
}
