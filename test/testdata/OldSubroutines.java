// A class of version 48 whose finally block is a subroutine, with a local that is a reference for one caller and an int for the other.
import java.io.*;
import java.lang.reflect.*;

public class OldSubroutines {
    static int cleanups;

    /** static Object f(boolean b, Runnable r), with r.run() in the subroutine; local 2 is a new Object, or 7 before a throw of null. */
    static byte[] bytes() throws IOException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(buffer);
        out.writeInt(0xcafebabe);
        shorts(out, 0, 48, 19);
        for (String text : new String[] {"Old", "java/lang/Object", "java/lang/Runnable", "f", "(ZLjava/lang/Runnable;)Ljava/lang/Object;",
                "Code", "LineNumberTable", "<init>", "run", "()V", "unused"}) {
            out.write(1);
            out.writeUTF(text);
        }
        for (int[] entry : new int[][] {{7, 1}, {7, 2}, {7, 3}, {12, 8, 10}, {12, 9, 10}, {10, 13, 15}, {11, 14, 16}}) {
            out.write(entry[0]);
            for (int i = 1; i < entry.length; i++) shorts(out, entry[i]);
        }
        int[] code = {
            0x1a, 0x99, 0, 16, 0xbb, 0, 13, 0x59, 0xb7, 0, 17, 0x4d, 0xa8, 0, 13, 0x2c, 0xb0, // if (b) { l2 = new Object(); jsr; return l2; }
            0x10, 7, 0x3d, 0xa8, 0, 5, 0x01, 0xbf,                                            // l2 = 7; jsr; throw null;
            0x4e, 0x2b, 0xb9, 0, 18, 1, 0, 0xa9, 3};                                          // r.run(); ret
        shorts(out, 0x21, 12, 13, 0, 0, 1, 9, 4, 5, 1, 6);
        out.writeInt(12 + code.length + 20);
        shorts(out, 2, 4, 0, code.length);
        for (int b : code) out.write(b);
        shorts(out, 0, 1, 7, 0, 14, 3, 0, 10, 17, 20, 25, 30, 0);
        return buffer.toByteArray();
    }

    static void shorts(DataOutputStream out, int... values) throws IOException { for (int value : values) out.writeShort(value); }

    static int lineInOld(Throwable t) {
        for (StackTraceElement e : t.getStackTrace()) if (e.getClassName().equals("Old")) return e.getLineNumber();
        return -1;
    }

    public static void main(String[] args) throws Exception {
        byte[] code = bytes();
        Method f = new ClassLoader(null) { Class<?> define() { return defineClass("Old", code, 0, code.length); } }
            .define().getMethod("f", boolean.class, Runnable.class);
        Runnable collect = () -> { System.gc(); System.out.println("in the subroutine at line " + lineInOld(new Throwable())); };
        System.out.println(f.invoke(null, true, collect).getClass());
        try {
            f.invoke(null, false, collect);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause().getClass() + " at line " + lineInOld(e.getCause()));
        }
        for (int i = 0; i < 20_000; i++) f.invoke(null, true, (Runnable) () -> cleanups++).hashCode();
        System.out.println(cleanups);
    }
}
