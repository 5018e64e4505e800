// A run-time image that jlink has compressed.
// setup: {jdk}/bin/jlink -J-XX:TieredStopAtLevel=1 --compress zip-1 --add-modules java.logging --output linked
// env: JAVA_HOME={classes}/linked
// modes: default
import java.io.InputStream;
import java.util.logging.Level;

public class LinkedImage {
    public static void main(String[] args) throws Exception {
        System.out.println(Level.parse("800").getLocalizedName());
        try (InputStream in = Object.class.getResourceAsStream("Object.class")) {
            System.out.printf("%x%n", new java.io.DataInputStream(in).readInt());
        }
    }
}
