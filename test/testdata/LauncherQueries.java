// Launcher options that limit the modules, print to standard error, or only load the program.
// run: --dry-run {main}
// run: --limit-modules java.logging {main}
// run: -XshowSettings:vm -showversion --limit-modules java.base {main}
// modes: default
public class LauncherQueries {
    public static void main(String[] args) {
        System.out.println(ModuleLayer.boot().modules().stream().map(Module::getName).sorted().toList());
    }
}
