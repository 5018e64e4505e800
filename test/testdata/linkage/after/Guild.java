package shop;

public sealed interface Guild { final class Member implements Guild {} }
