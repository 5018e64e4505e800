// Pauses with ten times the live data of HeapLive100MB.
public class HeapLive1GB {
    public static void main(String[] args) { HeapLive100MB.run(args, 1000); }
}
