/** Hot code that folds a constant, inlines another class and assumes that a method is not overridden. */
public class Sums {
    static final int OFFSET = Integer.getInteger("offset", 0);

    static class Step {
        int size() { return 1; }
    }

    static class Stride extends Step {
        @Override int size() { return 2; }
    }

    static int term(Step step, int i) { return (i & 1) * Factor.value() + step.size() + OFFSET; }

    static long sum(Step step) {
        long sum = 0;
        for (int i = 0; i < 1000; i++) sum += term(step, i) + Integer.toString(i).length() - String.valueOf(i).length();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Step step = args.length > 0 ? (Step) Class.forName(args[0]).getDeclaredConstructor().newInstance() : new Step();
        long sum = 0;
        for (int i = 0; i < 100; i++) sum = sum(step);
        // Leaves the compiler time to finish, however busy the machine is.
        for (long start = System.nanoTime(); System.nanoTime() - start < Long.getLong("linger", 0) * 1_000_000; ) sum = sum(step);
        System.out.println(sum);
    }
}
