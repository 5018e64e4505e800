// Under a security manager, code may use a restricted package that is its own, or whose class its domain has used before.
// run: -Djava.security.manager=allow {main}
import java.security.Security;

public class GuardedPackages {
    static class Early { static Class<?> use() { return sun.misc.Signal.class; } }
    static class Late {
        static Class<?> again() { return sun.misc.Signal.class; }
        static Class<?> first() { return sun.misc.SignalHandler.class; }
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) {
        Early.use();
        System.setSecurityManager(new SecurityManager());
        System.out.println(Late.again());
        try {
            System.out.println(Late.first());
        } catch (SecurityException e) {
            System.out.println(e.getMessage());
        }
        System.out.println(Security.getProvider("XMLDSig") != null);
    }
}
