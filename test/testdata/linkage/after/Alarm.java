package shop;

public class Alarm { public static int level = Integer.parseInt("high"); }
