package shop;

class Cellar {}
