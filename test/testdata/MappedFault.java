// Reading a mapped file that has been cut short throws InternalError, soon after if not at once.
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

public class MappedFault {
    static int sum(MappedByteBuffer buffer) {
        int sum = 0;
        for (int i = 0; i < buffer.capacity(); i += 8) sum += buffer.getInt(i);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            MappedByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 16384);
            for (int i = 0; i < 200; i++) sum(buffer);
            file.setLength(0);
            for (Runnable access : new Runnable[] {() -> sum(buffer), () -> buffer.get(0, new byte[8192]), () -> buffer.put(5, (byte) 1)}) {
                try {
                    access.run();
                    Thread.sleep(1);
                    System.out.println("no error");
                } catch (InternalError e) {
                    System.out.println("InternalError");
                }
            }
        }
    }
}
