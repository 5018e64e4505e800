/** The test edits the constant in this class's file. */
public class Factor {
    static int value() { return 0x5A5A01; }
}
