package shop;

public class Gone {}
