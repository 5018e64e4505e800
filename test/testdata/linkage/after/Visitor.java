package shop;

public class Visitor {}
