package shop;

public class Cellar {}
