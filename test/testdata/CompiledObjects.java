// Objects, boxes and locks that the compiler removes must come back, with their identities, when a rare path is taken.
import java.util.ArrayList;
import java.util.List;

public class CompiledObjects {
    static final int WARM = 30_000;
    static Object leaked;

    static final class Cell {
        int number;
        byte small;
        volatile long stamp;
        Cell next;

        Cell(int number) { this.number = number; }

        synchronized int add(int n) { return number += n; }
    }

    record Pair(long low, double high) {
        Pair plus(int n) { return new Pair(low + n, high + 0.5); }
    }

    static long cycle(int i, boolean rare) {
        Cell a = new Cell(i), b = new Cell(-i);
        a.next = b;
        b.next = a;
        a.small = (byte) (i + 200);
        b.stamp = 1L << 40;
        if (rare) leaked = b;
        a.number++;
        return rare ? ((Cell) leaked).next.number + ((Cell) leaked).next.small + (a.next == leaked ? b.stamp : 0) : a.number;
    }

    static long sharedOrNot(int i, boolean rare) {
        Cell a = new Cell(1), b = i % 3 == 0 ? a : new Cell(2);
        b.number += 10;
        return a.number + (rare ? String.valueOf(a == b).length() : 0);
    }

    static long accumulate(int i, boolean rare) {
        Pair sum = new Pair(i, 0), before = sum;
        for (int k = 0; k < 20; k++) {
            before = sum;
            sum = sum.plus(k);
            if (rare && k == 11) leaked = before;
        }
        return sum.low() + (long) before.high() + (rare ? ((Pair) leaked).low() : 0);
    }

    static long swapInLoop(int i, boolean rare) {
        Cell a = new Cell(i), b = new Cell(7);
        for (int k = 0; k < 10 + (i & 1); k++) {
            Cell t = a;
            a = b;
            b = t;
            a.number += k;
            if (rare && k == 5) leaked = a;
        }
        return a.number * 31L + b.number + (leaked == a ? 1000 : 0);
    }

    static long locked(int i, boolean rare) {
        Cell a = new Cell(i);
        synchronized (a) {
            synchronized (CompiledObjects.class) {
                synchronized (CompiledObjects.class) {
                    a.add(2);
                    if (rare) a.number += Thread.holdsLock(a) && Thread.holdsLock(CompiledObjects.class) ? 100 : 200;
                }
            }
        }
        return a.number + (rare && (Thread.holdsLock(a) || Thread.holdsLock(CompiledObjects.class)) ? 5000 : 0);
    }

    static long boxes(int i, boolean rare) {
        Integer small = i & 63, large = i + 1000;
        Long total = 0L;
        for (int k = 0; k < 12; k++) total += k;
        if (!rare) return small + large + total;
        Integer same = large;
        return (small == Integer.valueOf(i & 63) ? 1 : 0) + (same == large ? 2 : 0) + (total == Long.valueOf(66) ? 4 : 0);
    }

    static int sum(int... numbers) {
        int sum = 0;
        for (int n : numbers) sum += n;
        return sum;
    }

    static long arrays(int i, boolean rare) {
        Object[] holder = {new Cell(i), new char[] {'a', (char) i}, new boolean[] {true, false}};
        int total = sum(i, 2, ((char[]) holder[1])[1]);
        return rare ? total + ((Cell) holder[leaked == null ? 1 : 0]).number + (((boolean[]) holder[2])[0] ? 1 : 0) : total;
    }

    static long caught(int i, boolean rare) {
        Cell a = new Cell(i);
        try {
            a.number = 5;
            a.number += new int[] {1, 2}[rare ? 2 : i & 1];
        } catch (ArrayIndexOutOfBoundsException e) {
            a.number += 70;
        }
        return a.number;
    }

    static long pipeline(int i, boolean rare) {
        List<Integer> list = new ArrayList<>(List.of(i, i + 1, i + 2));
        return list.stream().filter(n -> n % 2 == 0).mapToLong(n -> rare ? String.valueOf(n).length() : n).sum();
    }

    interface Probe { long run(int i, boolean rare); }

    static void probe(String name, Probe probe) {
        long sum = 0;
        for (int i = 0; i < WARM; i++) sum = sum * 31 + probe.run(i, false);
        long first = probe.run(9, true);
        for (int i = 0; i < WARM; i++) sum = sum * 31 + probe.run(i, i % 16 == 0);
        System.out.println(name + " " + first + " " + sum);
    }

    public static void main(String[] args) {
        probe("cycle", CompiledObjects::cycle);
        probe("sharedOrNot", CompiledObjects::sharedOrNot);
        probe("accumulate", CompiledObjects::accumulate);
        probe("swapInLoop", CompiledObjects::swapInLoop);
        probe("locked", CompiledObjects::locked);
        probe("boxes", CompiledObjects::boxes);
        probe("arrays", CompiledObjects::arrays);
        probe("caught", CompiledObjects::caught);
        probe("pipeline", CompiledObjects::pipeline);
    }
}
