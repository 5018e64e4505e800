package shop;

public interface Patron extends Buyer {}
