// Allocation rate: small objects and arrays that escape into a ring and die there.
public class HeapAllocation {
    record Pair(long number, int[] digits) { }

    static final Pair[] RING = new Pair[256];

    static long run(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            Pair old = RING[i & 255];
            if (old != null) sum += old.number + old.digits.length;
            RING[i & 255] = new Pair(i, new int[i & 15]);
        }
        return sum;
    }

    public static void main(String[] args) {
        Load.measure(args, () -> run(10_000_000 * Load.scale(args)));
    }
}
