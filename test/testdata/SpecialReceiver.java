// The verifier takes any object for an interface, so invokespecial in an interface checks its receiver when it runs.
import java.io.*;
import java.lang.invoke.*;

public class SpecialReceiver {
    /** interface Odd { private int one() { return 1; } static int call(Object o) { return o.one(); } }, with invokespecial. */
    static byte[] bytes() throws IOException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(buffer);
        shorts(out, 0xcafe, 0xbabe, 0, 55, 12);
        for (String text : new String[] {"Odd", "java/lang/Object", "one", "()I", "call", "(Ljava/lang/Object;)I", "Code"}) {
            out.write(1);
            out.writeUTF(text);
        }
        for (int[] entry : new int[][] {{7, 1}, {7, 2}, {12, 3, 4}, {11, 8, 10}}) {
            out.write(entry[0]);
            for (int i = 1; i < entry.length; i++) shorts(out, entry[i]);
        }
        shorts(out, 0x601, 8, 9, 0, 0, 2);
        method(out, 2, 3, 0x04, 0xac);
        method(out, 9, 5, 0x2a, 0xb7, 0, 11, 0xac);
        shorts(out, 0);
        return buffer.toByteArray();
    }

    static void method(DataOutputStream out, int access, int name, int... code) throws IOException {
        shorts(out, access, name, name + 1, 1, 7, 0, 12 + code.length, 1, 1, 0, code.length);
        for (int b : code) out.write(b);
        shorts(out, 0, 0);
    }

    static void shorts(DataOutputStream out, int... values) throws IOException { for (int value : values) out.writeShort(value); }

    public static void main(String[] args) throws Throwable {
        Class<?> odd = MethodHandles.lookup().defineClass(bytes());
        MethodHandle call = MethodHandles.lookup().findStatic(odd, "call", MethodType.methodType(int.class, Object.class));
        Object good = java.lang.reflect.Proxy.newProxyInstance(odd.getClassLoader(), new Class<?>[] {odd}, (p, m, a) -> null);
        for (int rounds : new int[] {1, 5_000}) {
            int sum = 0;
            for (int i = 0; i < rounds; i++) sum += (int) call.invokeExact(good);
            try {
                System.out.println((int) call.invokeExact((Object) "text"));
            } catch (IllegalAccessError e) {
                System.out.println(sum + " " + e.getMessage());
            }
        }
    }
}
