/** Has long loops one after another, of which only the last makes a call; and array loops that all become long. */
public class Series {
    static int step(int x) { return x * 31 + (x >>> 7) - (x << 3) + 5; }

    static int loops(int x) {
        for (int i = 0; i < 20_000; i++) x += i ^ x;
        for (int i = 0; i < 20_000; i++) x -= i | x;
        for (int i = 0; i < 20_000; i++) x ^= i + x;
        for (int i = 0; i < 20_000; i++) x = step(x);
        return x;
    }

    static void fills(int[] a) {
        for (int i = 0; i < a.length; i++) a[i] += i;
        for (int i = 0; i < a.length; i++) a[i] ^= 5;
        for (int i = 0; i < a.length; i++) a[i] *= 3;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 4; i++) loops(i);
        for (int i = 0; i < 100; i++) fills(new int[i < 20 ? 30 : 600_000]);
    }
}
