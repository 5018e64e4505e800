// Redefining a class reaches hot callers, handles and subclasses, while frames that are running finish the old code.
// setup: printf 'Premain-Class: Redefinition\nCan-Redefine-Classes: true\n' > redefinition.mf && {jdk}/bin/jar cfm redefinition.jar redefinition.mf
// setup: {jdk}/bin/javac -d revised {here}/revised/Tariff.java && {jdk}/bin/javac -d . {here}/revised/first/Tariff.java
// run: -javaagent:{classes}/redefinition.jar {main} {classes}
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

public class Redefinition {
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    static void redefine(Class<?> c, Path file) {
        try {
            instrumentation.redefineClasses(new ClassDefinition(c, Files.readAllBytes(file)));
        } catch (Exception | LinkageError e) {
            System.out.println(e.getClass().getName());
        }
    }

    static long hot(IntUnaryOperator tariff) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += tariff.applyAsInt(i & 3);
        return sum;
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        Class<?> c = Class.forName("Tariff");
        Object tariff = Class.forName("Tariff$Night").getConstructor().newInstance();
        Function<Runnable, String> around = (Function<Runnable, String>) tariff;
        for (String next : new String[] {"revised/Tariff.class", "Tariff.class", "Tariff$Night.class"}) {
            System.out.println(hot((IntUnaryOperator) tariff) + " " + hot((IntUnaryOperator) tariff) + " " + c.getMethod("label").invoke(null));
            System.out.println(around.apply(() -> redefine(c, Path.of(args[0], next))));
            System.gc();
        }
    }
}
