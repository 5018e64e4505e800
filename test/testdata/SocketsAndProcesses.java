// Stream, datagram and Unix-domain sockets on the loopback interface, and child processes.
// modes: default gc
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;

public class SocketsAndProcesses {
    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        NetworkInterface device = NetworkInterface.getByInetAddress(loopback);
        System.out.println(device.getName() + " " + device.isLoopback() + " " + device.getHardwareAddress() + " " + loopback.isReachable(5000));
        System.out.println(InetAddress.getByName("localhost").isLoopbackAddress());
        try (ServerSocket server = new ServerSocket(0, 1, loopback); Socket client = new Socket(loopback, server.getLocalPort())) {
            try (Socket accepted = server.accept()) {
                accepted.setSoLinger(true, 0);
                client.setReceiveBufferSize(10_000);
                System.out.println((accepted.getPort() == client.getLocalPort()) + " " + accepted.getSoLinger() + " " + client.getReceiveBufferSize());
            }
            client.getInputStream().read();
        } catch (SocketException e) {
            System.out.println(e);
        }
        try (DatagramChannel channel = DatagramChannel.open().bind(new InetSocketAddress(loopback, 0)); Selector selector = Selector.open()) {
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            channel.send(ByteBuffer.allocate(3), channel.getLocalAddress());
            System.out.println(selector.select() + " " + channel.receive(ByteBuffer.allocate(9)).equals(channel.getLocalAddress()));
        }
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of("socket"));
             SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
            client.write(ByteBuffer.allocate(5));
            System.out.println(client.getRemoteAddress() + " " + server.accept().read(ByteBuffer.allocate(9)));
        }

        ProcessBuilder shell = new ProcessBuilder("sh", "-c", "read line; echo $line $WORD $0 >&2; exit 3", "é").redirectErrorStream(true);
        shell.environment().put("WORD", "文");
        Process child = shell.start();
        try (Writer input = child.outputWriter()) { input.write("typed\n"); }
        System.out.println(child.inputReader().readLine() + " " + child.waitFor());
        Process sleeper = new ProcessBuilder("sleep", "60").start();
        System.out.println(Arrays.toString(sleeper.info().arguments().get()) + " " + sleeper.toHandle().parent().get().equals(ProcessHandle.current()));
        System.out.println(sleeper.destroyForcibly().waitFor());
        try {
            new ProcessBuilder("./absent").start();
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }
}
