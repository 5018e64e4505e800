package shop;

public class Scale { public static String make() { return ""; } }
