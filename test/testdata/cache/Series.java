/** Has long loops one after another, of which only the last makes a call. */
public class Series {
    static int step(int x) { return x * 31 + (x >>> 7) - (x << 3) + 5; }

    static int loops(int x) {
        for (int i = 0; i < 20_000; i++) x += i ^ x;
        for (int i = 0; i < 20_000; i++) x -= i | x;
        for (int i = 0; i < 20_000; i++) x ^= i + x;
        for (int i = 0; i < 20_000; i++) x = step(x);
        return x;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 4; i++) loops(i);
    }
}
