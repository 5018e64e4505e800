package shop;

public interface Guild {}
