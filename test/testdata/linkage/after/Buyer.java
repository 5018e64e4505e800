package shop;

public interface Buyer { default String greet() { return "buyer"; } String pay(); }
