package shop;

public interface Seller { default String greet() { return "seller"; } }
