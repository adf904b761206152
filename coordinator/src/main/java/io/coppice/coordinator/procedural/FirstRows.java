package io.coppice.coordinator.procedural;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.CompositeType;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.bind.StatementDescription;
import org.jspecify.annotations.Nullable;

/// Keeps the first row of a result, and stops a query that only reads once it has given enough.
final class FirstRows {
    private final int enough;
    private @Nullable StatementDescription description;
    private @Nullable Value first;
    private long count;

    FirstRows(int enough) {
        this.enough = enough;
    }

    BatchSink of(PlannedStatement planned) {
        description = planned.description();
        first = null;
        count = 0;
        return batch -> {
            if (first == null && batch.size() > 0) {
                first =
                        Value.rowsOf(new BatchBuffer().gather(batch, Rows.range(0, 1), 1), type())
                                .getFirst();
            }
            count += batch.size();
            return count < enough || planned.description().writes();
        };
    }

    StatementDescription description() {
        return requireNonNull(description);
    }

    CompositeType type() {
        return Value.rowTypeOf(description().columns());
    }

    @Nullable Value first() {
        return first;
    }

    boolean hasSeveral() {
        return count > 1;
    }

    Value firstOrNulls() {
        return first != null ? first : Value.emptyRow(type());
    }
}
