package shop;

public class Alarm { public static int level; }
