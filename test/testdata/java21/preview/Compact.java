// A source file with no class, an instance main method and unnamed variables.
import java.util.List;

record Pair(Object left, Object right) {}

final String greeting = "hello";

void main(String[] args) {
    int count = 0;
    for (String _ : args) count++;
    for (Object o : List.of(new Pair(1, "a"), new Pair("b", 2), 3)) {
        System.out.println(switch (o) {
            case Pair(Integer i, _) -> greeting + i;
            case Pair(_, Integer _) -> "second";
            default -> count + " arguments for " + getClass().getName();
        });
    }
}
