// Pauses: a cache of about 100 MB whose entries are slowly replaced, amid garbage. Each iteration ends with a full collection.
import java.util.SplittableRandom;

public class HeapLive100MB {
    record Entry(int key, long[] values, String label) { }

    static final int ENTRIES_PER_MB = 7000;
    static Object litter;

    static Entry entry(int key) { return new Entry(key, new long[8], Integer.toString(key)); }

    static void run(String[] args, int megabytes) {
        Entry[] cache = new Entry[megabytes * ENTRIES_PER_MB * Load.scale(args)];
        for (int i = 0; i < cache.length; i++) cache[i] = entry(i);
        SplittableRandom random = new SplittableRandom(1);
        Load.measure(args, () -> {
            long sum = 0;
            for (int i = 0; i < 100_000; i++) {
                int key = random.nextInt(cache.length);
                sum += cache[key].label.length();
                cache[key] = entry(key);
                for (int j = 0; j < 50; j++) litter = new long[j & 15];
            }
            System.gc();
            return sum;
        });
    }

    public static void main(String[] args) { run(args, 100); }
}
