// The flags that act when memory first runs out.
// run: -Xmx16m -XX:OnOutOfMemoryError=echo -XX:+ExitOnOutOfMemoryError {main}
// status: 3
// modes: default
public class OutOfMemoryActions {
    public static void main(String[] args) {
        System.out.println("before");
        try {
            System.out.println(new byte[64 << 20].length);
        } catch (OutOfMemoryError e) {
            System.out.println("caught");
        }
    }
}
