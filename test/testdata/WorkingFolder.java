// Relative paths are resolved against this run's folder, not against that of the run which made the boot image.
// run: {main}
// run: {main}
// modes: default
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

public class WorkingFolder {
    public static void main(String[] args) throws Exception {
        String wanted = Files.readSymbolicLink(Path.of("/proc/self/cwd")) + "/a/b";
        System.out.println(new File("a/b").getCanonicalPath().equals(wanted) + " " + Path.of("a/b").toAbsolutePath().toString().equals(wanted));
    }
}
