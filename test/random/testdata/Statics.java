// The state that generated sources work on. It is set afresh for each round, and all of it goes into the round's result.
class Statics extends Driver {
    static int round;
    static long hash;
    static int[][] grid;
    static Node node;
    static Op op;
    static int intValue;
    static int[] intsA, intsB;
    static long longValue;
    static long[] longsA, longsB;
    static float floatValue;
    static float[] floatsA, floatsB;
    static double doubleValue;
    static double[] doublesA, doublesB;
    static byte byteValue;
    static byte[] bytesA, bytesB;
    static short shortValue;
    static short[] shortsA, shortsB;
    static char charValue;
    static char[] charsA, charsB;
    static boolean booleanValue;
    static boolean[] booleansA, booleansB;

    static void reset(int length, int pattern, int r, int a, long b) {
        round = r;
        hash = 0;
        grid = new int[length][length];
        node = new Node(a, b, new Leaf(a));
        op = op(r / 25);
        intValue = (int) (a + b); intsA = new int[length]; intsB = new int[length];
        longValue = a + b; longsA = new long[length]; longsB = new long[length];
        floatValue = (float) (a + b); floatsA = new float[length]; floatsB = new float[length];
        doubleValue = (double) (a + b); doublesA = new double[length]; doublesB = new double[length];
        byteValue = (byte) (a + b); bytesA = new byte[length]; bytesB = new byte[length];
        shortValue = (short) (a + b); shortsA = new short[length]; shortsB = new short[length];
        charValue = (char) (a + b); charsA = new char[length]; charsB = new char[length];
        booleanValue = ((a + b) & 4) == 0; booleansA = new boolean[length]; booleansB = new boolean[length];
        for (int i = 0; i < length; i++) {
            long x = element(pattern, i, a, b), y = element((pattern + 1) % 3, i, a, b);
            intsA[i] = (int) x; intsB[i] = (int) y;
            longsA[i] = x; longsB[i] = y;
            floatsA[i] = (float) x; floatsB[i] = (float) y;
            doublesA[i] = (double) x; doublesB[i] = (double) y;
            bytesA[i] = (byte) x; bytesB[i] = (byte) y;
            shortsA[i] = (short) x; shortsB[i] = (short) y;
            charsA[i] = (char) x; charsB[i] = (char) y;
            booleansA[i] = (x & 4) == 0; booleansB[i] = (y & 4) == 0;
        }
    }

    private static long element(int pattern, int i, int a, long b) { return pattern == 0 ? i * a - 70 : pattern == 1 ? b * i * i >> 3 : i + 1; }

    static long digest() {
        long h = mix(mix(hash, node), op);
        h = mix(mix(mix(h, intValue), intsA), intsB);
        h = mix(mix(mix(h, longValue), longsA), longsB);
        h = mix(mix(mix(h, floatValue), floatsA), floatsB);
        h = mix(mix(mix(h, doubleValue), doublesA), doublesB);
        h = mix(mix(mix(h, byteValue), bytesA), bytesB);
        h = mix(mix(mix(h, shortValue), shortsA), shortsB);
        h = mix(mix(mix(h, charValue), charsA), charsB);
        h = mix(mix(mix(h, booleanValue), booleansA), booleansB);
        return h;
    }
}
