package io.coppice.coordinator.procedural;

import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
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

    /// Those of `ProceduralHeader.OF_TRIGGER`.
    List<Value> variables() {
        List<Bytes> arguments = Lists.map(trigger.arguments(), Bytes::of);
        return List.of(
                new Value(table.sqlType(), newRow),
                new Value(table.sqlType(), oldRow),
                name(trigger.name()),
                Value.text(trigger.timing().words()),
                Value.text(trigger.level()),
                Value.text(event.name()),
                new Value(SqlType.OID, table.oid()),
                name(table.name()),
                name(table.name()),
                name(schema),
                new Value(SqlType.INT4, (long) arguments.size()),
                new Value(
                        SqlType.arrayOf(SqlType.TEXT),
                        arguments.isEmpty()
                                ? null
                                : SqlArray.of(SqlType.TEXT, arguments).startingAt(0)));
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

    private static Value name(String text) {
        return new Value(SqlType.NAME, Bytes.of(text));
    }

    /// What a trigger returns matters only before a row, or instead of one.
    SqlType resultType() {
        return !trigger.isAfter() && trigger.forEachRow() ? table.sqlType() : SqlType.RECORD;
    }
}
