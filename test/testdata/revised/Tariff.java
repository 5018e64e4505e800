import java.util.function.Function;
import java.util.function.IntUnaryOperator;

public class Tariff implements IntUnaryOperator, Function<Runnable, String> {
    private static int calls;
    private int rate = 2;

    public static class Night extends Tariff {}

    public String apply(Runnable meanwhile) {
        meanwhile.run();
        Function<String, String> trim = String::trim;
        return trim.apply(" the revised code finishes, and calls ") + " " + label();
    }

    public int applyAsInt(int units) { return this instanceof Night ? units * rate + 100 : -1; }

    public static synchronized String label() { return "revised " + ++calls + " " + Thread.holdsLock(Tariff.class); }
}
