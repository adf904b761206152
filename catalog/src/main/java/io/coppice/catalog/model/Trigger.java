package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A function that a table's changes set off.
///
/// @param columns the ids of those in UPDATE OF, or none for any
/// @param condition its WHEN, over the ranges `old` and `new`
@Stored(fields = "oid name before forEachRow events columns condition function arguments firing")
public record Trigger(
        long oid,
        String name,
        boolean before,
        boolean forEachRow,
        List<Event> events,
        List<Integer> columns,
        @Nullable Definition condition,
        long function,
        List<String> arguments,
        Firing firing) {

    /// In the order in which PostgreSQL prints them.
    public enum Event {
        INSERT,
        DELETE,
        UPDATE
    }

    /// In which sessions, by `session_replication_role`.
    public enum Firing {
        ORIGIN,
        REPLICA,
        ALWAYS,
        DISABLED
    }

    public boolean firesIn(boolean replica) {
        return firing == Firing.ALWAYS || firing == (replica ? Firing.REPLICA : Firing.ORIGIN);
    }

    public String timing() {
        return before ? "BEFORE" : "AFTER";
    }

    public String level() {
        return forEachRow ? "ROW" : "STATEMENT";
    }

    public Trigger with(Firing other) {
        return new Trigger(
                oid,
                name,
                before,
                forEachRow,
                events,
                columns,
                condition,
                function,
                arguments,
                other);
    }

    public Trigger named(String other) {
        return new Trigger(
                oid,
                other,
                before,
                forEachRow,
                events,
                columns,
                condition,
                function,
                arguments,
                firing);
    }

    Trigger map(UnaryOperator<Term> terms) {
        Definition changed = condition == null ? null : condition.map(terms);
        return new Trigger(
                oid,
                name,
                before,
                forEachRow,
                events,
                columns,
                changed,
                function,
                arguments,
                firing);
    }
}
