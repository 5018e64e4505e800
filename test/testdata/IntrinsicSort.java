import java.util.*;
import java.util.function.*;
import java.util.stream.*;

// Sorts of each length and distribution that the VM treats in its own way.
// releases: all
// modes: default gc
public class IntrinsicSort {
    static final Random random = new Random(3);

    public static void main(String[] args) {
        List<IntToLongFunction> shapes = List.of(
            i -> random.nextLong(), i -> random.nextInt(5) - 2, i -> random.nextLong() >> random.nextInt(64), i -> i, i -> -i / 3, i -> i % 17 * 5, i -> Math.abs(i - 90_000),
            i -> i < 90 ? i : random.nextInt(200),
            i -> i % 100 == 0 ? random.nextInt() : i, i -> random.nextInt(9) == 0 ? Long.MIN_VALUE : Long.MAX_VALUE,
            i -> i == 7 ? Long.MAX_VALUE : random.nextInt(1000), i -> random.nextInt(9) == 0 ? i : Integer.MAX_VALUE);
        double[] specials = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, -Double.MIN_VALUE};
        for (int length : new int[] {2, 3, 24, 26, 27, 100, 1000, 5000, 150_000}) {
            int hash = 0;
            for (IntToLongFunction shape : shapes) {
                long[] longs = IntStream.range(0, length).mapToLong(shape).toArray();
                int[] ints = LongStream.of(longs).mapToInt(x -> (int) x).toArray();
                double[] doubles = LongStream.of(longs).mapToDouble(x -> x % 11 == 1 ? specials[random.nextInt(specials.length)] : x / 3.0).toArray();
                float[] floats = new float[length];
                for (int i = 0; i < length; i++) floats[i] = (float) doubles[i];
                Arrays.sort(longs, 1, length - 1);
                Arrays.parallelSort(ints);
                Arrays.sort(doubles);
                Arrays.sort(floats, 1, length);
                hash = Objects.hash(hash, Arrays.hashCode(longs), Arrays.hashCode(ints), Arrays.hashCode(doubles), Arrays.hashCode(floats));
            }
            System.out.println(length + " " + hash);
        }
        int[] large = random.ints(1_200_000).toArray();
        Arrays.sort(large, 0, 1_100_000);
        Arrays.sort(large);
        System.out.println(Arrays.hashCode(large));
        large = IntStream.range(0, 2_500_000).map(i -> i < 2_499_990 ? -i : -i * (i & 3) / 2).toArray(); // a long descent, and a few more
        Arrays.sort(large);
        System.out.println(Arrays.hashCode(large));
    }
}
