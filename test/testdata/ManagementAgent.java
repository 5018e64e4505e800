// A port among the com.sun.management properties starts the JDK's JMX agent.
// run: -Dcom.sun.management.jmxremote.port=0 -Dcom.sun.management.jmxremote.host=127.0.0.1 -Djava.rmi.server.hostname=127.0.0.1 -Dcom.sun.management.jmxremote.authenticate=false -Dcom.sun.management.jmxremote.ssl=false --add-opens=jdk.management.agent/jdk.internal.agent=ALL-UNNAMED {main}
// modes: default
import java.lang.reflect.Field;
import javax.management.ObjectName;
import javax.management.remote.*;

public class ManagementAgent {
    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " died of " + e));
        Field server = Class.forName("jdk.internal.agent.Agent").getDeclaredField("jmxServer");
        server.setAccessible(true);
        try (JMXConnector client = ((JMXConnectorServer) server.get(null)).toJMXConnector(null)) {
            client.connect();
            Object pid = client.getMBeanServerConnection().getAttribute(new ObjectName("java.lang:type=Runtime"), "Pid");
            System.out.println("answered by this process: " + pid.equals(ProcessHandle.current().pid()));
        }
    }
}
