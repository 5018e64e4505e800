// What earlier runs have archived never hides a change to the class path.
// modes: default
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;
import java.util.jar.*;
import java.util.zip.CRC32;
import javax.tools.ToolProvider;

public class ArchivedClasses {
    static final String MAIN = """
            package app;
            public class Main {
                public static void main(String[] args) throws Exception {
                    javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder(); // enough classes to be worth saving
                    if (args[0].equals("1")) Class.forName("java.sql.Time"); // so that Class objects are elsewhere
                    String place = Word.class.getProtectionDomain().getCodeSource().getLocation().getPath();
                    System.out.print(new Word() + " from " + new java.io.File(place).getName() + ", " + Word.class.getPackage().getImplementationVersion() + ", ");
                    try {
                        System.out.println(User.use());
                    } catch (LinkageError e) {
                        System.out.println(e.getClass().getSimpleName());
                    }
                }
            }""";
    static final String USER = """
            package app;
            class User {
                static synchronized String use() {
                    Base base = new Derived();
                    return base.name() + new Child().last + " " + Thread.holdsLock(User.class);
                }
            }""";
    static final String CHILD = "package app; class Child extends Base { int last = 7; }";
    static final String BASE = "package app; class Base { String name() { return \"base\"; } }";
    static final String DERIVED = "package app; class Derived extends Base { String name() { return \"derived\"; } }";

    static String word(String text) { return "package app; class Word { public String toString() { return \"" + text + "\"; } }"; }

    static void compile(String folder, String... sources) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("-d", folder, "-cp", "classes"));
        for (String source : sources) {
            Path file = Path.of(source.replaceAll("(?s).*?class (\\w+).*", "$1.java"));
            arguments.add(Files.writeString(file, source).toString());
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(new String[0])) != 0) throw new AssertionError();
    }

    /** Rewrites a jar in place, uncompressed and with a fixed time, so that an edit can leave its size and time as they were. */
    static void jar(String name, String... classes) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Implementation-Version", name);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(Path.of(name)), manifest)) {
            out.setMethod(JarOutputStream.STORED);
            for (String each : classes) {
                byte[] data = Files.readAllBytes(Path.of("classes/app", each + ".class"));
                CRC32 sum = new CRC32();
                sum.update(data);
                JarEntry entry = new JarEntry("app/" + each + ".class");
                entry.setSize(data.length);
                entry.setCrc(sum.getValue());
                out.putNextEntry(entry);
                out.write(data);
            }
        }
        Files.setLastModifiedTime(Path.of(name), FileTime.fromMillis(1_000_000_000_000L));
    }

    static void run(String label, String classPath) throws Exception {
        Thread.sleep(50); // the VM does not trust a jar that has only just changed
        Set<String> outputs = new LinkedHashSet<>();
        for (int i = 0; i < 3; i++) {
            Process child = new ProcessBuilder(ProcessHandle.current().info().command().get(), "-cp", classPath, "app.Main", "" + i).redirectErrorStream(true).start();
            outputs.add(new String(child.getInputStream().readAllBytes()).trim() + ", status " + child.waitFor());
        }
        System.out.println(label + ": " + outputs);
    }

    public static void main(String[] args) throws Exception {
        String[] all = {"Main", "Word", "User", "Child", "Base", "Derived"};
        String path = "front:patch.jar:app.jar";
        Files.createDirectories(Path.of("front"));
        compile("classes", MAIN, word("one"), USER, CHILD, BASE, DERIVED);
        jar("app.jar", all);
        run("first", path);

        compile("classes", word("two"));
        jar("app.jar", all);
        run("edited in place", path);

        compile("classes", word("six"));
        jar("patch.jar", "Word");
        run("hidden by a new jar", path);
        run("jars exchanged", "front:app.jar:patch.jar");

        compile("front", word("ten"));
        run("hidden by a folder", path);
        Files.delete(Path.of("front/app/Word.class"));
        Files.delete(Path.of("patch.jar"));
        run("neither again", path);

        compile("front", "package app; class Base { long wide = -1; String name() { return \"wider\"; } }");
        run("superclass has grown", path);

        compile("front", "package app; class Derived { String name() { return \"unrelated\"; } }");
        run("no longer verifies", path);
    }
}
