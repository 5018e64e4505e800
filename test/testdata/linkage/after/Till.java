package shop;

public class Till {
    public static int count;
    public final int fixed = 1;
    private int secret;
    public int total;
    public Till() {}
    private String hidden() { return ""; }
    protected String guarded() { return ""; }
    public static String turnsStatic() { return ""; }
    public String turnsVirtual() { return ""; }
    public final String turnsFinal() { return ""; }
}
