// Stopping the world does not wait for a long array loop to end, and loops that run in strips give the right results.
// modes: default jit
public class LoopSafepoints {
    static final int LENGTH = 4_000_003;

    /** Takes a good part of a second, and leaves its progress in the array. */
    static void churn(double[] values, int length) {
        for (int i = 1; i < length; i++) {
            double x = values[i - 1];
            x = Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(x + 1) / 3) / 5) / 7);
            values[i] = Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(x + 1) / 3) / 5) / 7);
        }
    }

    static long strips(int[] a, int length) {
        long sum = 0;
        for (int i = 0; i < length; i++) a[i] = i * 7 + 1;
        for (int i = length - 1; i >= 0; i--) sum += a[i];
        for (int i = 2; i <= length - 2; i += 3) sum = sum * 31 + a[i];
        for (int i = length - 1; i > 0; i -= 2) if ((i & 4) == 0) sum ^= a[i];
        int k = 0;
        do a[k] += k; while (++k < length);
        for (int i = 0; i < length; i++) if (a[i] > 30_000_000) return sum + i;
        return sum;
    }

    static boolean stopsDuring(int length) throws InterruptedException {
        double[] values = new double[length];
        Thread worker = new Thread(() -> churn(values, length));
        worker.start();
        while (values[1000] == 0) Thread.sleep(1);
        Thread.getAllStackTraces();
        boolean unfinished = values[length - 1] == 0;
        worker.join();
        return unfinished;
    }

    public static void main(String[] args) throws InterruptedException {
        double[] few = new double[50];
        int[] numbers = new int[LENGTH];
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            churn(few, few.length);
            total += strips(numbers, i % 60 + 1);
        }
        for (int i = 0; i < 12; i++) total = total * 3 + strips(numbers, LENGTH - i);
        System.out.println(total);
        boolean prompt = false;
        for (int attempt = 0; attempt < 10 && !prompt; attempt++) prompt = stopsDuring(LENGTH) && stopsDuring(LENGTH);
        System.out.println("stopped in the middle of the loop: " + prompt);
    }
}
