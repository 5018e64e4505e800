package shop;

public class Regular implements Patron {
    public String greet() { return "again"; }
}
