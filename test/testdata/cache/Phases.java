import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Calls one method throughout, and hundreds of others for a while each. */
public class Phases {
    public static class Brief implements IntUnaryOperator {
        public int applyAsInt(int x) { return x + 1; }
    }

    static int steady(int x) { return 2 * x; }

    public static void main(String[] args) throws Exception {
        byte[] brief = Phases.class.getResourceAsStream("Phases$Brief.class").readAllBytes();
        List<IntUnaryOperator> kept = new ArrayList<>();
        long sum = 0;
        for (int phase = 0; phase < 600; phase++) {
            kept.add((IntUnaryOperator) MethodHandles.lookup().defineHiddenClass(brief, true).lookupClass().getConstructor().newInstance());
            for (int i = -1; i < 39; i++) sum += steady(kept.get(phase).applyAsInt(i));
        }
        System.out.println("sum " + sum);
    }
}
