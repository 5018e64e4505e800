package shop;

public interface Scale { static String make() { return ""; } }
