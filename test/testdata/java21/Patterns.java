// Record patterns, switches on types and enums, and sequenced collections.
// run: {main}
// run: -XX:+IgnoreUnrecognizedVMOptions -XX:-LinkCallSitesDirectly {main}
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

    enum Size { SMALL, LARGE { @Override public String toString() { return "large"; } }, HUGE }

    enum Unused { ONE; static { System.out.println("a label has initialised its enum"); } }

    static int ofSize(Size size, boolean guard) {
        return switch (size) {
            case null -> 0;
            case SMALL -> 1;
            case Size s when guard -> 2;
            case LARGE -> 3;
            case Size s -> 4;
        };
    }

    static int ofObject(Object o) {
        return switch (o) {
            case Unused.ONE -> 1;
            case Size.LARGE -> 2;
            case int[] numbers when numbers.length > 0 -> 3;
            case Object[] objects -> 4;
            case String text -> switch (text) { case "a", "b" -> 5; case String s when s.isEmpty() -> 6; default -> 7; };
            case Character letter -> switch (letter) { case 'x' -> 8; case Character c -> 9; };
            case Integer number -> switch (number) { case -100_000 -> 10; case Integer i when i > 0 -> 11; case 0 -> 12; default -> 13; };
            case Comparable<?> comparable -> 14;
            default -> 15;
        };
    }

    public static void main(String[] args) throws Exception {
        List<Object> values = List.of(Size.LARGE, Size.HUGE, new int[1], new int[0], new String[0], "b", "", "c", 'x', 'y', -100_000, 1, 0, -1, 1L);
        for (int round = 0; round < 100; round++) {
            List<Integer> found = new ArrayList<>(values.stream().map(Patterns::ofObject).toList());
            for (Size size : Arrays.copyOf(Size.values(), 4)) found.addAll(List.of(ofSize(size, true), ofSize(size, false)));
            if (round % 99 == 0) System.out.println(found);
        }
        var shapes = new ArrayList<Shape>(List.of(new Circle(2), new Pair(new Circle(1), Unit.DOT), new Pair(Unit.LINE, null)));
        shapes.addFirst(null);
        for (Shape shape : shapes.reversed()) System.out.println(describe(shape));
        System.out.println(Patterns.class.getDeclaredMethod("describe", Shape.class).invoke(null, Unit.LINE));
        System.out.println(Circle.class.accessFlags().stream().sorted().toList());
    }
}
