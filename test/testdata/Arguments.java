// Properties, assertions and program arguments reach the program as typed.
// setup: printf '%s\r\n' '# options' '-Dgreeting="two words"' -ea > Arguments.options
// run: -Dgreeting=a=b {main} 世界 -Dlate=1 @literal
// run: @{classes}/Arguments.options {main}
// modes: default
public class Arguments {
    public static void main(String[] args) {
        System.out.println(String.join("|", args));
        System.out.println(System.getProperty("greeting") + " " + System.getProperty("late"));
        System.out.println(Arguments.class.desiredAssertionStatus());
    }
}
