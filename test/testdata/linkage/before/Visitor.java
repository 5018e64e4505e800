package shop;

public class Visitor implements Buyer {}
