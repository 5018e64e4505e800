// A file's creation time is the one that the kernel keeps, or else its modification time.
// releases: all
// modes: default
import java.nio.file.*;
import java.nio.file.attribute.*;

public class CreationTime {
    public static void main(String[] args) throws Exception {
        Path file = Files.setLastModifiedTime(Files.writeString(Path.of("old"), "text"), FileTime.fromMillis(7_000));
        long born = Long.parseLong(new String(new ProcessBuilder("stat", "-c%W", "old").start().getInputStream().readAllBytes()).trim());
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        System.out.println(attributes.creationTime().toInstant().getEpochSecond() == (born == 0 ? 7 : born));
        System.out.println(attributes.size() + " " + attributes.lastModifiedTime());
    }
}
