// The platform's MBean server starts, and describes its diagnostic commands.
// releases: all
// modes: default
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import javax.management.ObjectName;

public class PlatformBeans {
    public static void main(String[] args) throws Exception {
        var info = ManagementFactory.getPlatformMBeanServer().getMBeanInfo(new ObjectName("com.sun.management:type=DiagnosticCommand"));
        System.out.println(Arrays.stream(info.getOperations()).anyMatch(operation -> operation.getName().equals("threadPrint")));
    }
}
