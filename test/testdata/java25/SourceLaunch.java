// A program of several source files, with the previews of 25: structured concurrency, stable values and primitive patterns.
// run: --enable-preview {here}/java25/sources/Main.java world
// run: --illegal-native-access=deny --sun-misc-unsafe-memory-access=deny {main}
// modes: default
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class SourceLaunch {
    @SuppressWarnings("removal")
    static void main() throws Exception {
        try {
            System.loadLibrary("absent");
        } catch (IllegalCallerException e) {
            IO.println("no native access");
        }
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        try {
            ((Unsafe) field.get(null)).allocateMemory(1);
        } catch (UnsupportedOperationException e) {
            IO.println("no " + e.getMessage());
        }
    }
}
