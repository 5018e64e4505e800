// Each linkage error, with its message, after a library has changed under its client.
// setup: javac -d linkage {here}/linkage/before/*.java && javac -d linkage {here}/linkage/after/*.java && rm linkage/shop/Gone.class
// run: -cp {classes}:{classes}/linkage LinkageMessages
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;

public class LinkageMessages {
    public static void main(String[] args) throws Exception {
        Method[] uses = Class.forName("client.Client").getDeclaredMethods();
        Arrays.sort(uses, Comparator.comparing(Method::getName));
        for (Method use : uses) {
            if (use.isSynthetic()) continue;
            String first = attempt(use), second = attempt(use);
            System.out.println(use.getName() + ": " + first);
            if (!first.equals(second)) System.out.println("  then: " + second);
        }
    }

    static String attempt(Method use) throws Exception {
        try {
            return String.valueOf(use.invoke(null));
        } catch (InvocationTargetException e) {
            Throwable thrown = e.getCause();
            return thrown + (thrown.getCause() == null ? "" : " <- " + thrown.getCause());
        }
    }
}
