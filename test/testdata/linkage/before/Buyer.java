package shop;

public interface Buyer { default String greet() { return "buyer"; } default String pay() { return ""; } }
