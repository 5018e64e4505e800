// Loops that the vectoriser takes, on every length around its vector widths, with overlaps, exits and edge values.
// modes: jit
// run: -Xbatch -XX:+VerifyJIT -XX:CompileThreshold=40 -XX:BackEdgeThreshold=100000000 -XX:CompileCommand=compileonly,CompiledVectors::loop* {main}
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;

public class CompiledVectors {
    static final class Data {
        byte[] b, c;
        short[] s;
        char[] h;
        int[] i, j;
        long[] l, m;
        float[] f, g;
        double[] d, e;
        boolean[] z;
        int k, from;

        Data(Random r, int n) {
            b = new byte[n]; c = new byte[n]; s = new short[n]; h = new char[n]; i = new int[n]; j = new int[n];
            l = new long[n]; m = new long[n]; f = new float[n]; g = new float[n]; d = new double[n]; e = new double[n];
            z = new boolean[n];
            double[] edges = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, 2147483648.0, -2147483649.0, 2147483647.0, 0.5, -1.5};
            boolean odd = r.nextBoolean();
            for (int x = 0; x < n; x++) {
                b[x] = (byte) r.nextInt(); c[x] = (byte) r.nextInt(); s[x] = (short) r.nextInt(); h[x] = (char) r.nextInt();
                i[x] = r.nextInt() >> r.nextInt(32); j[x] = r.nextInt(); l[x] = r.nextLong() >> r.nextInt(64); m[x] = r.nextLong();
                d[x] = odd && r.nextInt(4) == 0 ? edges[r.nextInt(edges.length)] : (r.nextDouble() - 0.5) * 1000;
                e[x] = odd && r.nextInt(4) == 0 ? edges[r.nextInt(edges.length)] : r.nextDouble() - 0.5;
                f[x] = (float) d[x]; g[x] = (float) e[x]; z[x] = r.nextBoolean();
            }
            k = r.nextInt(8) == 0 ? r.nextInt() : r.nextInt(600) - 300;
            from = r.nextInt(40);
            if (r.nextInt(3) == 0) { c = b; j = i; m = l; g = f; e = d; }
        }

        int digest() {
            return Arrays.deepHashCode(new Object[] {b, c, s, h, i, j, l, m, f, g, d, e, z});
        }
    }

    static long loopAddBytes(Data a) { for (int x = 0; x < a.b.length; x++) a.b[x] += a.c[x] ^ a.k; return 0; }
    static long loopScaleBytes(Data a) { for (int x = 0; x < a.b.length; x++) a.b[x] = (byte) ((a.c[x] & 255) * 3 + (a.b[x] >> 2) >>> 1); return 0; }
    static long loopClampBytes(Data a) { for (int x = 0; x < a.b.length; x++) a.b[x] = (byte) Math.min(255, Math.max(0, (a.c[x] & 255) + a.b[x])); return 0; }
    static long loopThreshold(Data a) { for (int x = 0; x < a.b.length; x++) a.b[x] = (a.c[x] & 255) > a.k ? a.c[x] : 0; return 0; }
    static long loopAbsolute(Data a) { for (int x = 0; x < a.b.length; x++) { a.s[x] = (short) Math.abs(a.s[x]); a.b[x] = (byte) Math.abs(a.b[x]); } return 0; }
    static long loopShorts(Data a) { for (int x = 0; x < a.s.length; x++) { a.s[x] = (short) (a.s[x] * a.h[x] + (a.s[x] >> 3)); a.h[x] >>>= 5; } return 0; }
    static long loopShortHigh(Data a) { for (int x = 0; x < a.s.length; x++) a.s[x] = (short) (a.s[x] * a.k >> 15); return 0; }
    static long loopUnsignedShift(Data a) { for (int x = 0; x < a.s.length; x++) { a.s[x] >>>= 3; a.b[x] >>>= 2; } return 0; }
    static long loopInflate(Data a) { for (int x = 0; x < a.b.length; x++) a.h[x] = (char) (a.b[x] & 255); return 0; }
    static long loopNarrowLongs(Data a) { for (int x = 0; x < a.b.length; x++) { a.b[x] = (byte) (a.l[x] >> 7); a.i[x] = (int) a.m[x]; } return 0; }
    static long loopRenarrow(Data a) { for (int x = 0; x < a.b.length; x++) a.l[x] = (byte) a.i[x] + (long) (char) a.j[x] + (a.i[x] & 0xffffffffL); return 0; }
    static long loopShifts(Data a) { for (int x = 0; x < a.i.length; x++) a.i[x] = a.i[x] << a.k ^ a.j[x] >> a.i[x] ^ Integer.rotateLeft(a.j[x], 7); return 0; }
    static long loopLongs(Data a) { for (int x = 0; x < a.l.length; x++) a.l[x] = a.l[x] * a.m[x] + (a.m[x] >> a.k) - Math.abs(a.l[x] >> 9) + (a.m[x] >>> a.i[x]); return 0; }
    static long loopWideProduct(Data a) { for (int x = 0; x < a.l.length; x++) a.l[x] = (long) (a.i[x] - a.k) * a.j[x]; return 0; }
    static long loopDivide(Data a) { for (int x = 0; x < a.i.length; x++) a.i[x] = a.j[x] / 7 + a.i[x] % 8 + a.j[x] / -4; return 0; }
    static long loopCounter(Data a) { int y = a.k; for (int x = a.from; x < a.i.length; x++, y -= 3) { a.i[x] = x * x + y; a.b[x] = (byte) y; a.l[x] = x; } return y; }
    static long loopSwapBytes(Data a) { for (int x = 0; x < a.i.length; x++) { a.i[x] = Integer.reverse(a.j[x]); a.l[x] = Long.reverseBytes(a.m[x]); } return 0; }
    static long loopClear(Data a) {
        Object[] cells = new Object[a.i.length];
        Arrays.fill(cells, "x");
        for (int x = a.from; x < cells.length - 3; x++) cells[x] = null;
        return Arrays.hashCode(cells);
    }
    static long loopFilter(Data a) {
        int taps = a.f.length % 50 == 49 ? 4 : 5;
        for (int x = 0; x < a.f.length - taps; x++) { float sum = 0; for (int y = 0; y < taps; y++) sum += a.g[x + y] * a.g[y]; a.f[x] = sum; }
        return 0;
    }
    static long loopEliminate(Data a) {
        int[] row = a.i;
        for (int x = a.from, pivot = a.k & 63; x < row.length && pivot < row.length; x++) row[x] -= row[pivot] * a.j[x];
        return 0;
    }
    static long loopFloats(Data a) { for (int x = 0; x < a.f.length; x++) a.f[x] = -a.f[x] * a.g[x] + Math.abs(a.g[x]) / a.k; return 0; }
    static long loopDoubles(Data a) { for (int x = 0; x < a.d.length; x++) a.d[x] = Math.sqrt(a.d[x]) - Math.floor(a.e[x]) + Math.fma(a.d[x], a.e[x], 2); return 0; }
    static long loopExtremes(Data a) { for (int x = 0; x < a.f.length; x++) { a.f[x] = Math.max(a.f[x], 0f); a.d[x] = Math.min(a.d[x], a.e[x]); } return 0; }
    static long loopToInts(Data a) { for (int x = 0; x < a.f.length; x++) { a.i[x] = (int) a.f[x] + (int) a.d[x]; a.b[x] = (byte) (a.f[x] * 3); } return 0; }
    static long loopToFloats(Data a) { for (int x = 0; x < a.f.length; x++) { a.f[x] = a.i[x] + (float) a.d[x]; a.d[x] = a.b[x] * (double) a.g[x]; } return 0; }
    static long loopDoublesToInts(Data a) { for (int x = 0; x < a.f.length; x++) a.l[x] = (int) a.d[x]; return 0; }
    static long loopFloatTests(Data a) { for (int x = 0; x < a.f.length; x++) a.d[x] = a.f[x] < a.g[x] || a.d[x] != a.e[x] && !(a.d[x] >= 0) ? a.e[x] : 1; return 0; }
    static long loopFlags(Data a) { for (int x = 0; x < a.z.length; x++) a.z[x] = a.z[x] ^ a.l[x] <= a.m[x] ^ Integer.compareUnsigned(a.i[x], a.j[x]) < 0; return 0; }
    static long loopShiftUp(Data a) { for (int x = 0; x < a.i.length - a.from; x++) a.i[x + a.from] = a.j[x] + 1; return 0; }
    static long loopShiftDown(Data a) { for (int x = a.from; x < a.b.length; x++) a.b[x - a.from] = (byte) (a.c[x] + 1); return 0; }
    static long loopStoreThenLoad(Data a) { long t = 0; for (int x = 0; x < a.l.length - 40; x++) { a.l[x + 20] = x; t += a.m[x + a.from]; } return t; }
    static long loopTwoStores(Data a) { for (int x = 0; x < a.i.length - 40; x++) { a.i[x + 20] = x; a.j[x + a.from] = -x; } return 0; }
    static long loopStencil(Data a) { for (int x = 1; x <= a.d.length - 2; x++) a.d[x] = a.e[x - 1] + a.e[x] + a.e[x + 1]; return 0; }
    static long loopDistance(Data a) { for (int x = 9; x < a.i.length; x++) a.i[x] += a.i[x - 9]; return 0; }
    static long loopOverrun(Data a) { for (int x = 0; x < a.i.length; x++) a.i[x] = a.j[x + a.from / 38] + 1; return 0; }
    static long loopSums(Data a) { int p = a.k, q = 1, r = -1; for (int v : a.i) { p -= v; q ^= v; r &= v | a.k; } return p + 31L * q + 977L * r; }
    static long loopSpread(Data a) { long low = a.k, high = 0; for (long v : a.l) { if (v < low) low = v; high = Math.max(high, v); } return high * 3 + low; }
    static long loopLargest(Data a) { float most = -1; for (float v : a.f) most = Math.max(most, v); return Float.floatToIntBits(most); }
    static long loopFloatSum(Data a) { float sum = 0; for (float v : a.g) sum += v; return Float.floatToIntBits(sum); }
    static long loopCount(Data a) { int n = 0; for (char v : a.h) if (v > 1000 && v < 40000 || v == a.k) n++; return n; }
    static long loopSumWhere(Data a) { long t = 0; for (int x = 0; x < a.l.length; x++) if (a.b[x] < a.k) t += a.l[x]; else t -= 2; return t; }
    static long loopDot(Data a) { int t = a.k; for (int x = 0; x < a.b.length; x++) t += a.b[x] * a.s[x]; return t; }
    static long loopHash(Data a) { int t = a.k; for (byte v : a.b) t = 31 * t + (v & 255); return t; }
    static long loopAdler(Data a) { int p = a.k, q = 5; for (byte v : a.b) { p += v & 255; q += p; } return (long) q << 32 ^ p; }
    static long loopFind(Data a) { for (int x = 0; x < a.b.length; x++) if (a.b[x] == a.k) return x; return -1; }
    static long loopFindLong(Data a) { for (int x = a.from; x < a.l.length; x++) if (a.l[x] == -2) return x; return -1; }
    static long loopCompress(Data a) { int x = 0; for (; x < a.h.length; x++) { char v = a.h[x]; if (v > 65000) break; a.b[x] = (byte) v; } return x; }
    static long loopSumUntil(Data a) { int t = 0, x = 0; while (x < 1000 && x < a.i.length && a.i[x] != 3) t += a.i[x++]; return t * 1000L + x; }
    static long loopConditionalStore(Data a) { for (int x = 0; x < a.i.length; x++) if (a.j[x] < 0) a.i[x] = a.k; return 0; }
    static long loopBackward(Data a) { for (int x = a.i.length - 1; x >= 0; x--) a.i[x] += a.b[x]; return 0; }
    static long loopMirror(Data a) { int n = a.b.length; for (int x = 0; x < n; x++) { a.b[x] = a.c[n - 1 - x]; a.s[n - 1 - x] = (short) a.l[x]; } return 0; }
    static long loopMoveUp(Data a) { for (int x = a.d.length - 1; x > a.from; x--) a.d[x] = a.e[x - a.from] * 2; return 0; }
    static long loopMoveDown(Data a) { for (int x = a.h.length - 1 - a.from; x >= 0; x--) a.i[x] = a.j[x + a.from] + x; return 0; }
    static long loopLastIndex(Data a) { for (int x = a.b.length; x > 0; x--) if (a.b[x - 1] == a.k) return x; return -1; }
    static long loopUpperCase(Data a) { for (int x = 0; x < a.b.length; x++) if (a.b[x] >= 'a' && a.b[x] <= 'z') a.b[x] -= 32; return 0; }
    static long loopSomeChars(Data a) { for (int x = 0; x < a.h.length; x++) if (a.b[x] > a.k) a.h[x] = (char) x; return 0; }
    static long loopSomeDoubles(Data a) { for (int x = a.d.length - 1; x >= 0; x--) if (a.z[x]) a.d[x] = a.f[x]; return 0; }
    static long loopEitherWay(Data a) { for (int x = 0; x < a.s.length; x++) { int v = a.s[x] + a.b[x] * 200; if (v > 32767) a.s[x] = 32767; else if (v < -32768) a.s[x] = -32768; else a.s[x] = (short) v; } return 0; }
    static long loopTriples(Data a) { for (int x = 0; x < a.b.length / 3; x++) a.i[x] = (a.b[3 * x] & 255) << 16 | (a.b[3 * x + 1] & 255) << 8 ^ a.b[3 * x + 2]; return 0; }
    static long loopPairs(Data a) { int y = 0; for (int x = 0; x + 1 < a.s.length; x += 2) { a.b[y] = (byte) (a.s[x] + a.h[x + 1] >> 9); a.l[y++] = a.i[x + 1]; } return y; }
    static long loopComplex(Data a) { for (int x = 0; x < a.d.length / 2; x++) a.f[x] = (float) (a.d[2 * x] * a.d[2 * x + 1]) + a.g[2 * x]; return 0; }
    static long loopLookUp(Data a) { for (int x = 0; x < a.b.length; x++) { int v = a.b[x] & 63; a.i[x] = (a.j[v] * 3 + (a.s[v + 1] >> 1) ^ v << 3 ^ a.k) * 5 + (v | 9) * (v - 7) + (a.i[x] >>> 3 & v); } return 0; }
    static long loopLookUpDoubles(Data a) { for (int x = 0; x < a.b.length; x++) a.d[x] = (a.e[a.b[x] & 127] * 3 + a.f[x]) * a.f[x] - 1; return 0; }
    static long loopBits(Data a) { int n = 0; long t = 0; for (int x = 0; x < a.l.length; x++) { n += Long.bitCount(a.l[x] & a.m[x]) - Integer.bitCount(a.i[x]); t += Long.bitCount(a.m[x]); } return t * 100000 + n; }
    static long loopOrderedSum(Data a) { double t = 0; float u = 1; for (int x = 0; x < a.i.length; x++) { t += Math.sqrt(a.h[x]) / (a.b[x] | 1); u -= 1f / (a.s[x] | 1); } return Double.doubleToLongBits(t) + Float.floatToIntBits(u); }
    static long loopWhereLeast(Data a) { int least = -2_000_000_000, at = -1; for (int x = 0; x < a.j.length; x++) if (a.j[x] < least) { least = a.j[x]; at = x; } return at * 31L + least; }
    static long loopCollect(Data a) { int n = 0; for (int x = 0; x < a.b.length; x++) if (a.b[x] > 125) a.i[n++] = x; return n; }
    static long loopWindow(Data a) { for (int x = 0; x < a.d.length - 3; x++) { double t = 0; for (int y = 0; y < 3; y++) t += a.e[x + y] * a.e[y]; a.d[x] = t; } return 0; }
    static long loopRound(Data a) { for (int x = 0; x < a.f.length; x++) a.i[x] = Math.round(a.f[x]) + Math.round(a.g[x] < 0 ? 0.49999997f : a.g[x] > 0.4f ? 8388609f : -0.5f); return 0; }
    static long loopRoundLong(Data a) { long t = 0; for (double v : a.d) t = t * 3 + Math.round(v) + Math.round(v > 0 ? 0.49999999999999994 : v); return t; }
    static long loopFloatSpread(Data a) { double low = -480, high = 480; for (double v : a.d) { if (v < low) low = v; if (v > high) high = v; } return Double.doubleToLongBits(low) * 3 + Double.doubleToLongBits(high); }
    static long loopClampFloats(Data a) { for (int x = 0; x < a.f.length; x++) { float v = a.g[x]; a.f[x] = v < 0 ? 0 : v > 0.3f ? 0.3f : v; } return 0; }
    static long loopStereo(Data a) { for (int x = 0; x + 1 < a.s.length; x += 2) { int l = a.s[x], r = a.s[x + 1]; a.s[x] = (short) (l + r >> 1); a.s[x + 1] = (short) (l - r); } return 0; }
    static long loopInterleave(Data a) { for (int x = 0; x < a.f.length / 2; x++) { a.f[2 * x + 1] = a.i[x]; a.f[2 * x] = a.g[x] * 2; } return 0; }
    static long loopSwapPairs(Data a) { for (int x = 0; x < a.i.length - 41; x += 2) { int p = a.j[x + a.from], q = a.j[x + a.from + 1]; a.i[x + 20] = q; a.i[x + 21] = p; } return 0; }
    static long loopToTriples(Data a) { for (int x = 0, y = 0; x < a.i.length / 3; x++) { int v = a.i[x]; a.b[y++] = (byte) (v >> 16); a.b[y++] = (byte) (v >> 8); a.b[y++] = (byte) v; } return 0; }
    static long loopQuads(Data a) { for (int x = 0; x < a.b.length - 3; x += 4) { a.b[x] = (byte) ~a.b[x]; a.b[x + 1] = a.b[x + 2]; a.b[x + 2] = (byte) a.k; a.b[x + 3] >>= 1; } return 0; }
    static long loopQuotients(Data a) { for (int x = 0; x < a.i.length; x++) { a.i[x] = a.j[x] / (a.s[x] | 1) + a.i[x] % a.k + Integer.MIN_VALUE / (a.b[x] >> 6 | 1); } return 0; }
    static long loopLongsToDoubles(Data a) { for (int x = 0; x < a.l.length; x++) a.d[x] = a.l[x] + (double) (a.m[x] & 3); return 0; }
    static long loopDeltas(Data a) { int last = a.k, older = 0; for (int x = 0; x < a.i.length; x++) { int v = a.j[x]; a.i[x] = v - last; a.b[x] = (byte) older; older = last; last = v; } return last * 31L + older; }
    static long loopWords(Data a) { int n = 0; boolean inside = a.k > 0; for (byte v : a.b) { boolean letter = v > -60; if (letter && !inside) n++; inside = letter; } return n * 2 + (inside ? 1 : 0); }
    static long loopRising(Data a) { double last = 0; for (int x = 0; x < a.d.length; x++) { if (a.d[x] > last + 900) return x; last = a.d[x]; } return (long) last; }
    static long loopParity(Data a) { byte p = (byte) a.k; int q = a.k; for (byte v : a.b) { p ^= v; q = q + v & 0xffff; } return p * 100000L + q; }
    static long loopAny(Data a) { boolean any = false; int mark = a.k; for (int x = 0; x < a.s.length; x++) { if (a.s[x] < a.k * 200) any = true; if (a.b[x] > 100) mark = 7; } return any ? mark : ~mark; }
    static long loopLateStart(Data a) { int t = 0; for (int x = a.i.length == 150 ? 100 : 0; x < a.i.length; x++) if (a.z[x]) t += x >= 100 ? a.i[x] : 1; return t; }
    static long loopStates(Data a) { int state = 0; for (int x = 0; x < a.b.length; x++) { if (state == 0) state = a.b[x] & 3; else state = a.c[x] & 1; a.i[x] = state; } return state; }
    static long loopManyTests(Data a) { int n = 0; for (byte v : a.b) { for (int y = 0; y < 15; y++) { if (v > y * 4) n += 3; if (v < -y) n += 5; if (v < y + 20) n += 7; } } return n; }

    public static void main(String[] args) throws Exception {
        Method[] methods = CompiledVectors.class.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method method : methods) {
            if (!method.getName().startsWith("loop")) continue;
            Random random = new Random(7);
            long digest = 0;
            for (int round = 0; round < 130; round++) {
                Data data = new Data(random, round < 45 ? 150 : (round - 45) * 7 % 85 + round % 2 * 64);
                try {
                    digest = digest * 31 + (Long) method.invoke(null, data);
                } catch (java.lang.reflect.InvocationTargetException e) {
                    digest = digest * 31 + e.getCause().getMessage().hashCode();
                }
                digest = digest * 31 + data.digest();
            }
            System.out.println(method.getName() + " " + digest);
        }
    }
}
