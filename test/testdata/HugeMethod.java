// A method of nearly 64 kB, full of branches, loops and handlers, gives the same results once it is compiled.
// setup: { echo 'public class Huge { static int[] a = new int[8]; public static int f(int x, int y) {'; for i in $(seq 1150); do echo "if ((x & $i) != 0) y += x; else x ^= y; try { y += a[x & 7]++ / (y | $i); } catch (RuntimeException e) { x++; } x = x * 31 + y;"; [ $((i % 20)) != 0 ] || echo 'for (int i = 0; i < (x & 3); i++) y += a[i];'; done; echo 'return x + y; } }'; } > Huge.java && {jdk}/bin/javac Huge.java
// modes: default jit
import java.lang.reflect.Method;

public class HugeMethod {
    public static void main(String[] args) throws Exception {
        Method f = Class.forName("Huge").getMethod("f", int.class, int.class);
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum = sum * 3 + (int) f.invoke(null, i * 0x9e3779b9, i >> 3);
        System.out.println(sum);
    }
}
