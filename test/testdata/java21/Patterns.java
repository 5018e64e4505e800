// Record patterns, switches on types and enums, and sequenced collections.
import java.util.*;

public class Patterns {
    sealed interface Shape permits Circle, Pair, Unit {}
    record Circle(double radius) implements Shape {}
    record Pair(Shape first, Shape second) implements Shape {}
    enum Unit implements Shape { DOT, LINE }

    static String describe(Shape shape) {
        return switch (shape) {
            case null -> "nothing";
            case Circle(var radius) when radius > 1 -> "large " + radius;
            case Circle circle -> "small";
            case Pair(Circle a, var b) -> describe(a) + " and " + describe(b);
            case Pair other -> other.toString();
            case Unit.DOT -> "dot";
            case Unit.LINE -> "line";
        };
    }

    public static void main(String[] args) throws Exception {
        var shapes = new ArrayList<Shape>(List.of(new Circle(2), new Pair(new Circle(1), Unit.DOT), new Pair(Unit.LINE, null)));
        shapes.addFirst(null);
        for (Shape shape : shapes.reversed()) System.out.println(describe(shape));
        System.out.println(Patterns.class.getDeclaredMethod("describe", Shape.class).invoke(null, Unit.LINE));
        System.out.println(Circle.class.accessFlags().stream().sorted().toList());
    }
}
