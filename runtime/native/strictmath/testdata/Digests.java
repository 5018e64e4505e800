// Prints digests.txt: for each function, a digest of StrictMath's results on the inputs that strictmath_test.go also makes.
import java.util.function.DoubleBinaryOperator;

public class Digests {
    static final double[] SPECIAL = {0, 1, 0.5, 2, 22, Math.PI, 0.6931471805599453, 1.4142135623730951, 0.41421356237309515, 0.2928932188134524, 709.782712893384,
        710.4758600739439, Double.MIN_NORMAL, Double.MAX_VALUE, Double.POSITIVE_INFINITY, 0x1.6ac5b262ca1ffp849};
    static long state;

    static long next() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return state ^ state >>> 29;
    }

    static double input() {
        long choice = next() >>> 8, bits = next();
        double x = switch ((int) (choice % 6)) {
            case 0 -> Double.longBitsToDouble(bits);
            case 1 -> Math.scalb((double) (bits >>> 11), (int) (choice / 8 % 128) - 117);
            case 2 -> Math.scalb((double) (bits >>> 11), (int) (choice / 8 % 12) - 54);
            case 3 -> (double) (bits >>> 1 >>> (choice / 8 % 63)) * (Math.PI / 2);
            case 4 -> SPECIAL[(int) (choice / 8 % 16)];
            default -> Double.longBitsToDouble(Double.doubleToLongBits(SPECIAL[(int) (choice / 8 % 16)]) + (bits >> (16 + choice / 128 % 48)));
        };
        return next() < 0 ? -x : x;
    }

    static void print(String name, DoubleBinaryOperator function) {
        long digest = state = 1;
        for (int i = 0; i < 1_000_000; i++) {
            digest = Long.rotateLeft(digest, 5) * 31 + Double.doubleToLongBits(function.applyAsDouble(input(), input()));
        }
        System.out.printf("%s %016x%n", name, digest);
    }

    public static void main(String[] args) {
        print("sin", (x, y) -> StrictMath.sin(x));
        print("cos", (x, y) -> StrictMath.cos(x));
        print("tan", (x, y) -> StrictMath.tan(x));
        print("asin", (x, y) -> StrictMath.asin(x));
        print("acos", (x, y) -> StrictMath.acos(x));
        print("atan", (x, y) -> StrictMath.atan(x));
        print("log", (x, y) -> StrictMath.log(x));
        print("log10", (x, y) -> StrictMath.log10(x));
        print("log1p", (x, y) -> StrictMath.log1p(x));
        print("expm1", (x, y) -> StrictMath.expm1(x));
        print("sinh", (x, y) -> StrictMath.sinh(x));
        print("cosh", (x, y) -> StrictMath.cosh(x));
        print("tanh", (x, y) -> StrictMath.tanh(x));
        print("atan2", StrictMath::atan2);
        print("remainder", StrictMath::IEEEremainder);
    }
}
