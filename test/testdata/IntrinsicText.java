import java.nio.*;
import java.nio.charset.*;
import java.util.*;

// Strings and arrays at every length around the vector size, with and without vectors.
// run: {main}
// run: -XX:UseAVX=0 {main}
// releases: all
public class IntrinsicText {
    static final Random random = new Random(1);
    static final Map<String, Long> sums = new TreeMap<>();

    static void note(String what, long value) {
        sums.put(what, sums.getOrDefault(what, 0L) * 1_000_003 + value);
    }

    static void note(String what, CharSequence text) {
        for (int i = 0; i < text.length(); i++) note(what, text.charAt(i));
    }

    static void note(String what, byte[] bytes) {
        for (byte b : bytes) note(what, b);
    }

    static String text(int length, String alphabet) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(chars);
    }

    static void strings(int length, String alphabet) {
        String s = text(length, alphabet);
        note("hashCode", s.hashCode());
        note("equals", s.equals(new String(s.toCharArray())) ? 1 : 0);
        note("compareTo", s.compareTo(s + alphabet));
        for (int at = 0; at < length; at += 1 + at / 9) {
            for (char odd : new char[] {'#', '\u00ff', '\u0161'}) {
                String t = s.substring(0, at) + odd + s.substring(at + 1);
                note("equals", s.equals(t) ? 1 : 0);
                note("compareTo", s.compareTo(t) + 7 * t.compareTo(s.substring(0, at)));
                note("indexOf char", t.indexOf(odd) + 200 * t.indexOf(odd, at + 1) + s.indexOf(odd));
                note("indexOf", t.indexOf(t.substring(at)) + 200 * t.indexOf(text(1 + at % 7, alphabet), at / 2));
                note("indexOf", (t + "\u4e16").indexOf(s.substring(at / 2)) + 200 * ("\u6161" + t).indexOf(t.substring(at), at / 3));
                note("utf8", t.getBytes(StandardCharsets.UTF_8));
                note("decode", new String(t.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
                note("latin1", t.getBytes(StandardCharsets.ISO_8859_1));
                for (Charset set : List.of(StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
                    note("encoder", set.encode(CharBuffer.wrap(t.toCharArray())).array());
                }
                char[] part = new char[length + 2];
                t.getChars(at, length, part, 1);
                note("getChars", CharBuffer.wrap(part));
                note("inflate", new StringBuilder(s).append('\u4e16').append(t).substring(at));
            }
        }
    }

    static void arrays(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        int[] ints = random.ints(length).toArray();
        long[] longs = random.longs(length).toArray();
        char[] chars = text(length, "a\uffff\u8000").toCharArray();
        note("Arrays.hashCode", Arrays.hashCode(bytes) ^ Arrays.hashCode(ints) ^ Arrays.hashCode(chars));
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            ByteBuffer direct = ByteBuffer.allocateDirect(8 * length + 1).position(1).slice().order(order);
            direct.asLongBuffer().put(longs);
            note("buffers", direct.hashCode());
            direct.asIntBuffer().put(ints);
            note("buffers", direct.hashCode());
            direct.asCharBuffer().get(chars);
            note("buffers", Arrays.hashCode(chars));
        }
        for (int at = 0; at <= length; at++) {
            byte[] b = bytes.clone();
            int[] i = ints.clone();
            long[] l = longs.clone();
            char[] c = chars.clone();
            if (at < length) {
                b[at]++;
                i[at] ^= 1 << 31;
                l[at] ^= 1L << 40;
                c[at] ^= 0x100;
            }
            note("mismatch", Arrays.mismatch(b, bytes) + Arrays.mismatch(i, ints) + Arrays.mismatch(l, longs) + Arrays.mismatch(c, chars));
            note("mismatch", ByteBuffer.allocateDirect(length).put(b).flip().mismatch(ByteBuffer.wrap(bytes)));
            note("Arrays.equals", "" + Arrays.equals(b, bytes) + Arrays.equals(i, ints) + Arrays.equals(l, longs) + Arrays.equals(c, chars));
        }
    }

    static void overlappingCopies() {
        for (int count = 0; count < 700; count += 1 + count / 40) {
            for (int shift : new int[] {-200, -33, -8, -1, 0, 1, 7, 32, 200}) {
                byte[] bytes = new byte[1200];
                random.nextBytes(bytes);
                byte[] before = bytes.clone();
                int from = 200 + random.nextInt(32), to = from + shift;
                System.arraycopy(bytes, from, bytes, to, count);
                for (int i = 0; i < bytes.length; i++) {
                    if (bytes[i] != before[i >= to && i < to + count ? i - shift : i]) throw new AssertionError(count + " by " + shift);
                }
            }
        }
    }

    static void fails(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        for (int length = 0; length < 100; length += length < 70 ? 1 : 13) {
            for (String alphabet : List.of("ab", "a\u00e9", "a\u6161")) strings(length, alphabet);
            arrays(length);
        }
        overlappingCopies();
        sums.forEach((what, sum) -> System.out.println(what + " " + sum));
        System.out.println(Arrays.equals((int[]) null, null) + " " + Arrays.equals(new byte[0], null) + " " + Arrays.hashCode((int[]) null));
        String[] target = new String[3];
        fails(() -> System.arraycopy(new Object[] {"a", 1, "c"}, 0, target, 0, 3));
        System.out.println(Arrays.toString(target));
        fails(() -> System.arraycopy(new int[2], 1, new int[2], 0, -1));
        fails(() -> System.arraycopy(new int[2], -1, new int[2], 0, 1));
        fails(() -> System.arraycopy(new int[2], 0, new long[2], 0, 1));
        fails(() -> "abc".getChars(0, 3, new char[2], 0));
    }
}
