// Library features of 18 to 21 that reach the VM: reflection by method handles, new arithmetic, text and socket options.
// modes: default jit
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.util.*;
import jdk.net.ExtendedSocketOptions;

public class NewerLibrary {
    static int half(int x) { return 100 / x; }

    public static void main(String[] args) throws Exception {
        Method half = NewerLibrary.class.getDeclaredMethod("half", int.class);
        long sum = 0;
        for (int i = 1; i < 3000; i++) {
            sum = sum * 31 + (int) half.invoke(null, i) + Float.floatToFloat16(i / 7f) + (long) Float.float16ToFloat((short) (i * 9));
            sum += Integer.compress(i * 0x9E3779B9, 0x0F0F00F3 + i) + Long.expand(sum, -i * 0x123456789L) + Long.reverse(sum);
            sum += Long.compress(sum, i * 0x9E3779B97F4A7C15L) + Integer.expand(i, -i * 77777) + Integer.compareUnsigned(i, (int) sum);
            sum += Math.unsignedMultiplyHigh(sum, -i) + Math.ceilDiv(sum, i) + Math.clamp(sum, -5, 5) + Long.divideUnsigned(sum, i);
        }
        System.out.println(sum);
        try {
            half.invoke(null, 0);
        } catch (InvocationTargetException e) {
            System.out.println(Arrays.stream(e.getCause().getStackTrace()).map(StackTraceElement::getMethodName).toList());
        }

        int hash = 0;
        for (int length = 0; length < 100; length++) {
            for (int at = 0; at <= length; at++) { // where the first byte that is not ASCII is
                String text = "a".repeat(at) + "é" + "b".repeat(length - at);
                byte[] bytes = ("x" + text).getBytes(UTF_8);
                hash = hash * 31 + new String(bytes, 1, bytes.length - 1, UTF_8).indexOf('é', 0, at + 1) + new String(bytes, 1, at, UTF_8).length();
            }
        }
        System.out.println(hash);

        SequencedMap<String, Integer> map = new LinkedHashMap<>(Map.of("b", 2));
        map.putFirst("a", 1);
        map.putLast("c", 3);
        System.out.println(map.reversed() + " " + new TreeSet<>(map.keySet()).reversed().getFirst());

        try (DatagramChannel channel = DatagramChannel.open(StandardProtocolFamily.INET)) {
            for (boolean on : new boolean[] {true, false}) {
                System.out.println(channel.setOption(ExtendedSocketOptions.IP_DONTFRAGMENT, on).getOption(ExtendedSocketOptions.IP_DONTFRAGMENT));
            }
        }
        try {
            new ProcessBuilder("./absent").start();
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }
}
