// The accessors of java.lang.reflect.Array, on every kind of array, in and out of range.
import java.lang.reflect.Array;
import java.util.concurrent.Callable;

public class IntrinsicReflection {
    static String attempt(Callable<Object> access) {
        try {
            return String.valueOf(access.call());
        } catch (Exception e) {
            return e.getClass().getSimpleName().replaceAll("[a-z]", "");
        }
    }

    public static void main(String[] args) {
        Object[] arrays = {
            new boolean[2], new byte[2], new char[2], new short[2], new int[2], new long[2], new float[2], new double[2],
            new String[2], new Comparable<?>[2], new int[2][], "no array", null,
        };
        for (Object a : arrays) {
            for (int i : new int[] {1, 2, -1}) {
                System.out.println(String.join(" ",
                        attempt(() -> { Array.setBoolean(a, i, true); return Array.getBoolean(a, i); }),
                        attempt(() -> { Array.setByte(a, i, (byte) -2); return Array.getByte(a, i); }),
                        attempt(() -> { Array.setChar(a, i, '\ufffe'); return (int) Array.getChar(a, i); }),
                        attempt(() -> { Array.setShort(a, i, (short) -300); return Array.getShort(a, i); }),
                        attempt(() -> { Array.setInt(a, i, -70_000); return Array.getInt(a, i); }),
                        attempt(() -> { Array.setLong(a, i, -1L << 40); return Array.getLong(a, i); }),
                        attempt(() -> { Array.setFloat(a, i, -1.5f); return Array.getFloat(a, i); }),
                        attempt(() -> { Array.setDouble(a, i, 1e300); return Array.getDouble(a, i); }),
                        attempt(() -> { Array.set(a, i, "text" + i); System.gc(); return Array.get(a, i); }),
                        attempt(() -> { Array.set(a, i, 7); return Array.get(a, i); }),
                        attempt(() -> { Array.set(a, i, null); return Array.get(a, i); })));
            }
        }
    }
}
