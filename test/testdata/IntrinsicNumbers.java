import java.math.*;
import java.util.*;
import java.util.function.*;

// Big numbers of awkward lengths, and the elementary functions against StrictMath.
// releases: all
public class IntrinsicNumbers {
    static final Random random = new Random(2);

    static BigInteger number(int ints, boolean allOnes) {
        return allOnes ? BigInteger.ONE.shiftLeft(32 * ints).subtract(BigInteger.ONE) : new BigInteger(32 * ints, random).setBit(32 * ints - 1);
    }

    static void bigNumbers(boolean allOnes) {
        int products = 0, powers = 0;
        for (int n = 2; n < 140; n += 1 + n / 30) {
            BigInteger x = number(n, allOnes);
            for (int m : new int[] {2, 3, 4, 17, 18, n}) {
                BigInteger y = number(m, allOnes);
                products = products * 31 + x.multiply(y).hashCode() + y.multiply(x).hashCode();
                products = products * 31 + Arrays.hashCode(x.shiftLeft(32 * m).divideAndRemainder(y.subtract(BigInteger.TWO)));
            }
            products = products * 31 + x.multiply(x).hashCode() + x.pow(5).hashCode();
            powers = powers * 31 + number(n, false).modPow(number(2, allOnes), x.setBit(0)).hashCode();
        }
        BigInteger huge = number(300_001, allOnes);
        System.out.println(products + " " + powers + " " + huge.multiply(number(3, allOnes)).hashCode());
        System.out.println(number(512, false).modPow(BigInteger.valueOf(65537), number(512, allOnes).setBit(0)).hashCode());
    }

    static final double[] EDGES = {
        0, -0.0, 1, -1, 2, 0.5, 10, 1000, Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, 709.7, -745, 1e22,
        Math.PI, Math.PI / 2, 1e-9, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
    };

    static void near(String name, double x, double got, double want) {
        boolean exact = want == 0 || !Double.isFinite(want);
        if (exact ? Double.compare(got, want) != 0 : !(Math.abs(got - want) <= Math.ulp(want))) {
            System.out.println(name + "(" + x + ") = " + got + ", not " + want);
        }
    }

    static void function(String name, DoubleUnaryOperator fast, DoubleUnaryOperator strict) {
        for (double x : EDGES) near(name, x, fast.applyAsDouble(x), strict.applyAsDouble(x));
        for (int i = 0; i < 20_000; i++) {
            double x = Math.scalb(random.nextGaussian(), random.nextInt(60) - 30) + i % 2;
            near(name, x, fast.applyAsDouble(x), strict.applyAsDouble(x));
        }
        System.out.println(name + " checked");
    }

    public static void main(String[] args) {
        bigNumbers(false);
        bigNumbers(true);
        function("sin", Math::sin, StrictMath::sin);
        function("cos", Math::cos, StrictMath::cos);
        function("tan", Math::tan, StrictMath::tan);
        function("exp", Math::exp, StrictMath::exp);
        function("log", Math::log, StrictMath::log);
        function("log10", x -> Math.log10(x * 8), x -> StrictMath.log10(x * 8));
        function("floor", Math::floor, StrictMath::floor);
        function("ceil", Math::ceil, StrictMath::ceil);
        function("rint", Math::rint, StrictMath::rint);
        function("power of", x -> Math.pow(x, 7.25), x -> StrictMath.pow(x, 7.25));
        function("to the power", x -> Math.pow(1.003, x), x -> StrictMath.pow(1.003, x));
        function("cube", x -> Math.pow(x, 3), x -> StrictMath.pow(x, 3));
        for (int n = 0; n < 5000; n++) if (Math.pow(n, 0.5) != Math.sqrt(n)) System.out.println("the root of " + n + " is inexact");
        for (double x : EDGES) for (double y : EDGES) near("pow " + y, x, Math.pow(x, y), StrictMath.pow(x, y));
        for (int base = 2; base < 100; base++) {
            long power = 1;
            for (int n = 0; power < 1L << 53; n++, power *= base) {
                if (Math.pow(base, n) != power || base == 10 && Math.log10(power) != n) System.out.println(base + "^" + n + " is inexact");
            }
        }
        double strict = 0;
        for (double x = -3; x < 1e30; x += 0.01 + Math.abs(x) / 8) {
            double unit = x / (1 + Math.abs(x));
            strict = strict / 2 + StrictMath.IEEEremainder(x, 0.7) + StrictMath.acos(unit) * StrictMath.asin(unit) + StrictMath.atan(x) * StrictMath.atan2(x, 3)
                    + StrictMath.cos(x) * StrictMath.cosh(unit) + StrictMath.expm1(unit) * StrictMath.log(x + 4) + StrictMath.log10(x + 5) * StrictMath.log1p(unit + 1)
                    + StrictMath.sin(x) * StrictMath.sinh(unit) + StrictMath.tan(x) * StrictMath.tanh(x);
        }
        System.out.println(strict);
        System.out.println(Math.fma(0.1, 10, -1) + " " + Math.fma(0.1f, 10f, -1f) + " " + Math.sin(Math.PI) + " " + Math.exp(1));
    }
}
