// run: -XX:+TraceFrames {main}
// run: -XX:+TraceFrames -XX:CompileCommand=print,TracedFrames::half {main}
public class TracedFrames {
    static double half(long number) {
        return 1 / number / 2.0;
    }

    public static void main(String[] args) {
        String label = "half";
        try {
            for (int i = 1; ; i--) half(i);
        } catch (ArithmeticException e) {
            System.out.println(label);
        }
    }
}
