package shop;

public class Regular implements Buyer {
    public String greet() { return "again"; }
    public String pay() { return ""; }
}
