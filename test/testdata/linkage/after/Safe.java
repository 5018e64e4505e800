package shop;

public final class Safe {}
