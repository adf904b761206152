package io.coppice.coordinator.procedural;

import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One firing of a trigger.
public record TriggerEvent(
        String schema,
        Table table,
        Trigger trigger,
        Trigger.Event event,
        @Nullable Object oldRow,
        @Nullable Object newRow) {

    /// Those of `ProceduralHeader.OF_TRIGGER` with nulls for the two rows.
    List<Value> constants() {
        Value row = new Value(table.sqlType(), null);
        return Lists.concat(
                List.of(row, row),
                Lists.map(
                        trigger.facts(schema, table, event),
                        fact -> new Value(fact.type(), fact.value())));
    }

    /// The new row, for a function that serves only to change it.
    public SqlRow rowToWrite(String function) {
        if (trigger.timing() == Trigger.Timing.BEFORE && newRow instanceof SqlRow row) {
            return row;
        }
        throw SqlError.of(
                SqlState.TRIGGER_PROTOCOL_VIOLATED,
                "%s must be fired before INSERT or UPDATE, for each row",
                function);
    }

    /// The new row, or null if it has the very bytes of the old.
    public @Nullable Object rowIfChanged(String function) {
        if (trigger.timing() != Trigger.Timing.BEFORE || oldRow == null || newRow == null) {
            String when =
                    event != Trigger.Event.UPDATE
                            ? "on update"
                            : trigger.timing() != Trigger.Timing.BEFORE
                                    ? "before update"
                                    : "for each row";
            throw SqlError.of(
                    SqlState.TRIGGER_PROTOCOL_VIOLATED, "%s: must be called %s", function, when);
        }
        SqlType type = table.sqlType();
        return Arrays.equals(type.encode(oldRow), type.encode(newRow)) ? null : newRow;
    }

    /// What a trigger returns matters only before a row, or instead of one.
    SqlType resultType(SqlType row) {
        return !trigger.isAfter() && trigger.forEachRow() ? row : SqlType.RECORD;
    }
}
