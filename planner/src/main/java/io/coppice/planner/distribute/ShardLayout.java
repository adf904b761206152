package io.coppice.planner.distribute;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A mapping of keys to shards. Rows with equal layouts and equal keys are on one shard.
///
/// @param keyKind the type that the hash is tied to, if it is
record ShardLayout(
        long colocation, ShardHash hash, List<Integer> groups, @Nullable TypeKind keyKind) {
    static final long UNDISTRIBUTED = 0;
    private static final long REPARTITIONED = -1;

    static ShardLayout of(Table table, Distribution.Hashed hashed) {
        boolean byValue = hashed.hash() == ShardHash.DEFAULT || hashed.hash() == ShardHash.MODULO;
        return new ShardLayout(
                hashed.colocation(),
                hashed.hash(),
                hashed.groups(),
                byValue ? null : table.column(hashed.columnId()).type().kind());
    }

    /// One with the same tasks that takes keys of any type.
    ShardLayout forAnyKey() {
        return hash == ShardHash.DEFAULT
                ? this
                : new ShardLayout(REPARTITIONED, ShardHash.DEFAULT, groups, null);
    }

    boolean accepts(SqlType key) {
        return keyKind == null || keyKind == key.kind();
    }

    /// The column that an expression lands on the same shard as, or -1.
    int columnBehind(RexNode expression) {
        return RexTrees.columnIndex(
                hash == ShardHash.DEFAULT && RexTrees.isIntegerToNumeric(expression)
                        ? RexTrees.operand(expression, 0)
                        : expression);
    }

    long groupCount() {
        return groups.stream().distinct().count();
    }
}
