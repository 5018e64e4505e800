import java.util.function.Function;
import java.util.function.IntUnaryOperator;

public class Tariff implements IntUnaryOperator, Function<Runnable, String> {
    private static int calls;
    private int rate = 2;

    public static class Night extends Tariff {}

    public static synchronized String label() { return "first " + ++calls; }

    public int applyAsInt(int units) { return units * rate; }

    public String apply(Runnable meanwhile) {
        meanwhile.run();
        return "the first code finishes, and calls " + label();
    }
}
