package cortado.bench;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.jar.JarFile;

/** Calls a program's main method several times and reports each call's time. Arguments: count, class or jar, the program's own. */
public class Repeat {
    public static void main(String[] args) throws Throwable {
        String name = args[1];
        if (name.startsWith("jar:")) {
            try (JarFile jar = new JarFile(name.substring("jar:".length()))) {
                name = jar.getManifest().getMainAttributes().getValue("Main-Class").trim();
            }
        }
        Method main = Class.forName(name.replace('/', '.'), false, ClassLoader.getSystemClassLoader()).getMethod("main", String[].class);
        main.setAccessible(true);
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            Object arguments = Arrays.copyOfRange(args, 2, args.length);
            long start = System.nanoTime();
            try {
                main.invoke(null, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
            long elapsed = System.nanoTime() - start;
            System.err.println("iteration_ns ".concat(Long.toString(elapsed)));
        }
    }
}
