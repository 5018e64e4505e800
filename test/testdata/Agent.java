// An agent transforms a class as it loads, then retransforms it while a compiled caller has it inlined.
// setup: printf 'Premain-Class: Agent\nCan-Retransform-Classes: true\n' > Agent.mf && {jdk}/bin/jar cfm Agent.jar Agent.mf
// run: -javaagent:{classes}/Agent.jar=first {main}
// releases: all
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

public class Agent implements ClassFileTransformer {
    static class Target {
        static String word() { return "?????"; }
    }

    static Instrumentation instrumentation;
    static String word;

    public static void premain(String argument, Instrumentation given) {
        word = argument;
        instrumentation = given;
        given.addTransformer(new Agent(), true);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        if (!"Agent$Target".equals(name) || word == null) return null;
        return new String(file, StandardCharsets.ISO_8859_1).replace("?????", word).getBytes(StandardCharsets.ISO_8859_1);
    }

    static String often() {
        String last = null;
        for (int i = 0; i < 50_000; i++) last = Target.word();
        return last;
    }

    public static void main(String[] args) throws Exception {
        for (String next : new String[] {"other", null, "again"}) {
            System.out.println(often());
            word = next;
            instrumentation.retransformClasses(Target.class, java.util.BitSet.class);
        }
        System.out.println(often() + " " + instrumentation.isModifiableClass(int[].class));
    }
}
