package shop;

public interface Crate { static String make() { return ""; } }
