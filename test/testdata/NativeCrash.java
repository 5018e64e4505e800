// A fault in C ends the VM with a report that names the library and the Java stack. The expected output is cortado's own.
// setup: gcc -shared -fPIC -o libcrash.so {here}/jni/crash.c
// run: {main} {classes}/libcrash.so
// modes: default
public class NativeCrash {
    static native int crash();

    public static void main(String[] args) throws Exception {
        if (args.length > 1) {
            System.load(args[0]);
            crash();
        }
        String vm = ProcessHandle.current().info().command().get();
        Process child = new ProcessBuilder(vm, "-cp", System.getProperty("java.class.path"), "NativeCrash", args[0], "crash").start();
        child.errorReader().lines().forEach(line -> System.out.println(line.replace(args[0], "LIBRARY").replaceAll("\\+0x\\w+", "")));
        System.out.println(child.waitFor());
    }
}
