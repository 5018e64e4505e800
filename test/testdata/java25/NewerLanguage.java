// Module imports, statements before super(), stream gatherers, the class-file API and an instance main method.
// modes: default
import module java.base;

public class NewerLanguage {
    static class Base {
        Base() { IO.println("base sees " + describe()); }
        String describe() { return "nothing"; }
    }

    static class Derived extends Base {
        final int size;

        Derived(int size) {
            if (size < 0) throw new IllegalArgumentException("before super");
            this.size = size;
            super();
        }

        @Override String describe() { return "size " + size; }
    }

    static byte[] adder() {
        MethodTypeDesc type = MethodTypeDesc.of(ConstantDescs.CD_int, ConstantDescs.CD_int);
        return ClassFile.of().build(ClassDesc.of("Adder"), c -> c.withMethodBody("add", type, ClassFile.ACC_STATIC, code ->
            code.iload(0).ifThenElse(some -> some.iload(0).bipush(7).iadd().ireturn(), none -> none.iconst_m1().ireturn())));
    }

    public sealed interface Closed permits Only {}
    record Only() implements Closed {}

    static void intrude(String name, int flags, Class<?> sealed) {
        byte[] bytes = ClassFile.of().build(ClassDesc.of(name), c -> c.withFlags(flags).withInterfaceSymbols(sealed.describeConstable().get()));
        try {
            MethodHandles.lookup().defineClass(bytes);
        } catch (IncompatibleClassChangeError | IllegalAccessException e) {
            IO.println(e.getMessage());
        }
    }

    void main() throws Throwable {
        intrude("Unlisted", 0, Closed.class);
        intrude("Outsider", ClassFile.ACC_PUBLIC, ConstantDesc.class);
        new Derived(3);
        try {
            new Derived(-1);
        } catch (IllegalArgumentException e) {
            IO.println(e.getMessage());
        }
        IO.println(Stream.of(1, 2, 3, 4, 5).gather(Gatherers.windowSliding(3)).toList());
        IO.println(IntStream.range(0, 20).boxed().gather(Gatherers.mapConcurrent(4, i -> i * i)).gather(Gatherers.scan(() -> 0, Integer::sum)).toList());

        MethodHandles.Lookup lookup = MethodHandles.lookup().defineHiddenClass(adder(), true);
        MethodHandle add = lookup.findStatic(lookup.lookupClass(), "add", MethodType.methodType(int.class, int.class));
        IO.println((int) add.invokeExact(35) + " " + (int) add.invokeExact(0) + " " + ClassFile.of().parse(adder()).majorVersion());
        IO.println(StackWalker.getInstance(StackWalker.Option.DROP_METHOD_INFO).walk(s -> s.map(StackWalker.StackFrame::getClassName).toList()));
    }
}
