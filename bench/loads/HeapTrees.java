// Objects of middle age: binary trees of up to 6 MB are built, walked and dropped beside one that stays.
public class HeapTrees {
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) { return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1)); }

        int size() { return left == null ? 1 : 1 + left.size() + right.size(); }
    }

    public static void main(String[] args) {
        Tree lasting = Tree.of(18);
        Load.measure(args, () -> {
            long sum = lasting.size();
            for (int depth = 5; depth <= 17; depth += 4) {
                for (int i = Load.scale(args) << 21 - depth; i > 0; i--) sum += Tree.of(depth).size();
            }
            return sum;
        });
    }
}
