// Dead classes make room for new ones; live ones fill the metadata space, which is an error that the program survives.
// modes: default interpreter jit
// run: -XX:MaxMetaspaceSize=12m {main}
import java.util.ArrayList;
import java.util.List;

public class HeapMetadata {
    static class Plugin { }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass(null, code, 0, code.length); }
    }

    public static void main(String[] args) throws Exception {
        byte[] code = HeapMetadata.class.getResourceAsStream("HeapMetadata$Plugin.class").readAllBytes();
        List<Class<?>> kept = new ArrayList<>();
        try {
            while (true) kept.add(new Loader().define(code));
        } catch (OutOfMemoryError e) {
            int count = kept.size();
            kept.clear();
            for (int i = 0; i < 3 * count; i++) new Loader().define(code);
            System.out.println(e.getMessage());
            System.out.println(count > 500);
        }
    }
}
