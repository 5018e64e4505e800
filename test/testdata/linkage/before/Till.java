package shop;

public class Till {
    public int count, fixed, secret, inherited;
    public static int total;
    public Till() {}
    public Till(int opening) {}
    public String open(long amount, String[] notes) { return ""; }
    public String hidden() { return ""; }
    public String guarded() { return ""; }
    public String turnsStatic() { return ""; }
    public static String turnsVirtual() { return ""; }
    public String turnsFinal() { return ""; }
    public String turnsAbstract() { return ""; }
}
