package shop;

public class Crate { public static String make() { return ""; } }
