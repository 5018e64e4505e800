// Vectorisable text and bit-set work: case folding, a cipher, counting, comparing, hex digits and set overlaps.
import java.util.Random;

public class LoopTextScan {
    private static final int PASSES = 100;

    private final char[] text, folded;
    private final byte[] bytes, hex;
    private final long[] lettersAt, vowelsAt;

    LoopTextScan(int scale) {
        Random random = new Random(25);
        text = new char[64_000 * scale];
        for (int i = 0; i < text.length; i++) text[i] = random.nextInt(6) == 0 ? ' ' : (char) ('A' + random.nextInt(58));
        folded = new char[text.length];
        bytes = new byte[text.length];
        hex = new byte[2 * text.length];
        lettersAt = random.longs(text.length / 8).toArray();
        vowelsAt = random.longs(text.length / 8).toArray();
    }

    static void toLowerCase(char[] in, char[] out) {
        for (int i = 0; i < in.length; i++) {
            char c = in[i];
            out[i] = c >= 'A' && c <= 'Z' ? (char) (c + 32) : c;
        }
    }

    static void rotate(char[] in, int key, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int c = in[i];
            if (c >= 'a' && c <= 'z') c = 'a' + (c - 'a' + key) % 26;
            out[i] = (byte) c;
        }
    }

    static int words(byte[] in) {
        int count = 0;
        for (int i = 1; i < in.length; i++) {
            if (in[i] != ' ' && in[i - 1] == ' ') count++;
        }
        return count;
    }

    private static byte digit(int value) {
        return (byte) (value < 10 ? '0' + value : 'a' + value - 10);
    }

    static void toHex(byte[] in, byte[] out) {
        for (int i = 0, o = 0; i < in.length; i++) {
            out[o++] = digit(in[i] >> 4 & 15);
            out[o++] = digit(in[i] & 15);
        }
    }

    static int commonPrefix(char[] a, char[] b) {
        int i = 0;
        while (i < a.length && (a[i] | 32) == (b[i] | 32)) i++;
        return i;
    }

    static int overlap(long[] a, long[] b, int shift) {
        int count = 0;
        for (int i = 0; i < a.length; i++) count += Long.bitCount(a[i] & b[i] >>> shift);
        return count;
    }

    static int hash(byte[] in) {
        int hash = 0;
        for (byte b : in) hash = 31 * hash + b;
        return hash;
    }

    long run() {
        long result = 0;
        for (int pass = 0; pass < PASSES; pass++) {
            toLowerCase(text, folded);
            rotate(folded, pass % 26, bytes);
            toHex(bytes, hex);
            result = result * 31 + words(bytes) + commonPrefix(text, folded) + overlap(lettersAt, vowelsAt, pass) + hash(hex);
        }
        return result;
    }

    public static void main(String[] args) {
        int iterations = args.length > 0 ? Integer.parseInt(args[0]) : 15;
        int scale = args.length > 1 ? Integer.parseInt(args[1]) : 1;
        LoopTextScan kernel = new LoopTextScan(scale);
        long checksum = 0;
        for (int i = 0; i < iterations; i++) {
            long start = System.nanoTime();
            checksum = checksum * 31 + kernel.run();
            long elapsed = System.nanoTime() - start;
            System.err.print("iteration_ns ");
            System.err.println(elapsed);
        }
        System.out.println(checksum);
    }
}
