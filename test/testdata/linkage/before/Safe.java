package shop;

public class Safe {}
