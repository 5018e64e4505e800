// What is a preview on 21 and final on 25 is compiled here with --enable-preview. On 21 its classes need that to run too.
// setup: {jdk}/bin/javac -J-XX:TieredStopAtLevel=1 --enable-preview --release {release} -nowarn -d preview {here}/java21/preview/*.java
// run: --enable-preview --enable-native-access=ALL-UNNAMED -cp {classes}/preview Segments
// run: --enable-preview -cp {classes}/preview Scopes
// run: --enable-preview -cp {classes}/preview Compact one two
// run: {main} {classes}/preview/Compact.class
// modes: default jit
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;

public class PreviewApis {
    public static void main(String[] args) throws Exception {
        byte[] bytes = Files.readAllBytes(Path.of(args[0]));
        bytes[4] = bytes[5] = -1; // the minor version that marks a use of preview features
        try {
            MethodHandles.lookup().defineClass(bytes);
        } catch (UnsupportedClassVersionError e) {
            System.out.println(e.getMessage().replaceAll("\\d\\d\\.", "N."));
        }
    }
}
