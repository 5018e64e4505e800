package shop;

public class Shelf { public String label() { return ""; } }
