package io.coppice.datanode.read;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.Version;
import io.coppice.engine.plan.IndexLookup;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// The entries of several cursors: merged by key, or one cursor after another if any order will do.
final class MergedCursor implements KeyCursor {
    private static final byte[] NO_KEY = {};

    private record Head(KeyCursor cursor, byte[] key) {}

    private final boolean ordered;
    private final Queue<Head> waiting;
    private @Nullable KeyCursor current;

    MergedCursor(List<KeyCursor> sources, IndexLookup.Order order) {
        Comparator<Head> byKey = Comparator.comparing(Head::key, Arrays::compareUnsigned);
        ordered = order != IndexLookup.Order.ANY;
        waiting =
                switch (order) {
                    case ANY -> new ArrayDeque<>(sources.size());
                    case FORWARD -> new PriorityQueue<>(byKey);
                    case BACKWARD -> new PriorityQueue<>(byKey.reversed());
                };
        sources.stream().filter(KeyCursor::next).forEach(this::enqueue);
    }

    private void enqueue(KeyCursor cursor) {
        waiting.add(new Head(cursor, ordered ? cursor.key() : NO_KEY));
    }

    @Override
    public boolean next() {
        if (current != null && current.next()) {
            if (!ordered || waiting.isEmpty()) {
                return true;
            }
            enqueue(current);
        }
        Head head = waiting.poll();
        current = head == null ? null : head.cursor();
        return current != null;
    }

    @Override
    public byte[] key() {
        return requireNonNull(current).key();
    }

    @Override
    public Version version() {
        return requireNonNull(current).version();
    }
}
