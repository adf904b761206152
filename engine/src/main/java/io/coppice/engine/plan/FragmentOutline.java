package io.coppice.engine.plan;

import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What each run of a fragment needs to know of its nodes, worked out once. It also holds what runs leave for later ones.
public final class FragmentOutline {
    private final List<PlanNode> nodes;
    private final List<PlanNode.Receive> receives;
    private final boolean writes;
    private final AtomicReferenceArray<@Nullable Object> kept;

    FragmentOutline(PlanNode root) {
        nodes = List.copyOf(root.preorder());
        receives =
                nodes.stream()
                        .filter(PlanNode.Receive.class::isInstance)
                        .map(PlanNode.Receive.class::cast)
                        .toList();
        writes = root.writes();
        kept = new AtomicReferenceArray<>(nodes.size());
    }

    /// See [PlanNode#preorder].
    public List<PlanNode> nodes() {
        return nodes;
    }

    public List<PlanNode.Receive> receives() {
        return receives;
    }

    public boolean writes() {
        return writes;
    }

    /// One object for a node, among all runs in this JVM. Two may be made at first.
    public <T> T kept(int node, Class<T> type, Supplier<T> make) {
        Object known = kept.get(node);
        if (known == null) {
            known = make.get();
            kept.set(node, known);
        }
        return type.cast(known);
    }

    /// All of it follows from the root, so it makes no two fragments differ.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FragmentOutline;
    }

    @Override
    public int hashCode() {
        return 0;
    }

    @Override
    public String toString() {
        return nodes.size() + " nodes";
    }
}
