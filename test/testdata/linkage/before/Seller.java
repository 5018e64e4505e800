package shop;

public interface Seller {}
