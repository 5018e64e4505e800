package shop;

public abstract class Shelf { public abstract String label(); }
