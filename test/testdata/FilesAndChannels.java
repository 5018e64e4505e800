// Files through java.io and java.nio: large transfers, odd names, links, locks, mappings, errors, and closing under a reader.
// modes: default gc
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.*;

public class FilesAndChannels {
    static void show(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] data = new byte[5_000_001], copy = new byte[data.length + 1];
        for (int i = 0; i < data.length; i += 3) data[i] = (byte) (i >> 5);
        File file = new File("données 文");
        try (OutputStream out = new FileOutputStream(file)) { out.write(data); }
        try (InputStream in = new FileInputStream(file)) {
            System.out.println(in.available() + " " + in.read(copy) + " " + in.read() + " " + Arrays.mismatch(data, copy));
        }
        show(() -> Arrays.toString(new File(".").list()));
        show(() -> new FileInputStream("absent"));
        show(() -> new FileInputStream("."));
        show(() -> Files.readSymbolicLink(Files.createSymbolicLink(Path.of("loop"), Path.of("loop"))));
        show(() -> new File("loop/below").getCanonicalPath());
        show(() -> Files.size(Files.copy(file.toPath(), Path.of("copy"))));
        show(() -> Files.getLastModifiedTime(Files.setLastModifiedTime(Path.of("copy"), FileTime.fromMillis(1234567))));
        show(() -> Files.getFileStore(Path.of(".")).getTotalSpace() == new File(".").getTotalSpace());
        try (RandomAccessFile random = new RandomAccessFile("copy", "rw"); FileLock lock = random.getChannel().lock()) {
            random.seek(100);
            random.setLength(10);
            random.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 10).load().put(9, (byte) 7);
            System.out.println(random.getFilePointer() + " " + Files.readAllBytes(Path.of("copy"))[9] + " " + lock.isShared());
        }

        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) { out.write(data); }
        byte[] bytes = packed.toByteArray();
        show(() -> Arrays.equals(data, new GZIPInputStream(new ByteArrayInputStream(bytes)).readAllBytes()));
        bytes[10] = -1;
        show(() -> new GZIPInputStream(new ByteArrayInputStream(bytes)).read());
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            sum.update(200);
            sum.update(data);
            System.out.println(sum.getValue());
        }

        Pipe.SourceChannel source = Pipe.open().source();
        Thread reader = new Thread(() -> {
            try {
                source.read(ByteBuffer.allocate(1));
            } catch (IOException e) {
                System.out.println(e instanceof ClosedChannelException);
            }
        });
        reader.start();
        Thread.sleep(100);
        source.close();
        reader.join();
    }
}
