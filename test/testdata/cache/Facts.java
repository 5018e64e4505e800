import java.io.File;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;

/** Prints what belongs to its process. With an argument, it prints only what must differ from run to run. */
public class Facts {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println(Set.of("a", "b", "c", "d", "e", "f", "g", "h") + "\n" + ThreadLocalRandom.current().nextLong());
            return;
        }
        System.out.println(new TreeMap<>(System.getProperties()));
        System.out.println(List.of(new File("x").getAbsolutePath(), Path.of("x").toAbsolutePath(), new File("x").getCanonicalPath()));
        File temporary = File.createTempFile("facts", null);
        System.out.println(temporary.getParent() + " " + temporary.delete() + " " + System.getenv("FACT"));
        System.out.println(Locale.getDefault() + " " + TimeZone.getDefault().getID() + " " + String.format("%,.1f", 1234.5));
        System.out.println(Runtime.getRuntime().availableProcessors() + " " + java.sql.Date.valueOf("2020-02-02"));
        System.out.println(Thread.getAllStackTraces().keySet().stream().map(Thread::getName).sorted().toList());
        System.out.println(new Thread().getId() - new Thread().getId());
        try {
            System.out.println(ByteBuffer.allocateDirect(40 << 20).capacity());
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        System.gc();
        cleaned.await();
    }
}
