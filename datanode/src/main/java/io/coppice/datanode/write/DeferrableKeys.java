package io.coppice.datanode.write;

import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.vector.Batch;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Checks a deferrable key, whose rows were stored without a look at it.
public record DeferrableKeys(RowEditor editor, IndexLayout index) {
    /// Whether [#requireUnique] might wait or fail. If not, whoever repeats a key later will find these rows.
    public boolean areInDoubt(List<Version> rows) {
        Batch keys = new RowFetcher(index.inputs()).fetch(rows);
        IntPredicate isInDoubt =
                row -> !(status(rows.get(row), keys.row(row)) instanceof UniqueKeys.Free);
        return editor.own()
                .shard()
                .exclusively(() -> IntStream.range(0, rows.size()).anyMatch(isInDoubt));
    }

    /// Waits for the transactions that are adding or removing an equal key.
    public void requireUnique(List<Version> rows) {
        Batch keys = new RowFetcher(index.inputs()).fetch(rows);
        editor.untilUnobstructed(() -> firstConflict(rows, keys));
    }

    private GroupAccess.@Nullable LockConflict firstConflict(List<Version> rows, Batch keys) {
        for (int row = 0; row < rows.size(); row++) {
            switch (status(rows.get(row), keys.row(row))) {
                case UniqueKeys.Free _ -> {}
                case UniqueKeys.Contested(var conflict) -> {
                    return conflict;
                }
                case UniqueKeys.Taken _ -> throw editor.duplicate(index, rows.get(row));
            }
        }
        return null;
    }

    private UniqueKeys.KeyStatus status(Version row, @Nullable Object[] key) {
        byte[] encoded = index.format().encode(key);
        editor.noteLookAt(index, encoded);
        return new UniqueKeys(editor.own())
                .test(index, encoded, other -> !other.isDead() && other.id() != row.id());
    }
}
