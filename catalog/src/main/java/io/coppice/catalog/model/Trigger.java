package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A function that the changes of a table or a view set off.
///
/// @param columns the ids of those in UPDATE OF, or none for any
/// @param condition its WHEN, over the ranges `old` and `new`
/// @param oldTable the name under which its function reads all the rows as they were
/// @param deferral null unless it is a constraint trigger
/// @param parent in a partition, the trigger that it is a copy of
/// @param referenced the relation of a constraint trigger's FROM, with which it is dropped
@Stored(
        fields =
                "oid name timing forEachRow events columns condition function arguments firing oldTable newTable deferral parent referenced")
public record Trigger(
        long oid,
        String name,
        Timing timing,
        boolean forEachRow,
        List<Event> events,
        List<Integer> columns,
        @Nullable Definition condition,
        long function,
        List<String> arguments,
        Firing firing,
        @Nullable String oldTable,
        @Nullable String newTable,
        @Nullable Deferral deferral,
        @Nullable Long parent,
        @Nullable Long referenced) {
    public enum Timing {
        BEFORE,
        AFTER,
        INSTEAD_OF;

        public String words() {
            return name().replace('_', ' ');
        }
    }

    /// In the order in which PostgreSQL prints them.
    public enum Event {
        INSERT,
        DELETE,
        UPDATE,
        TRUNCATE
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

    /// Whether it fires for an event in any session.
    ///
    /// @param assigned for an UPDATE, the ids of the columns that it names
    public boolean firesOn(Event event, Collection<Integer> assigned) {
        return firing != Firing.DISABLED
                && events.contains(event)
                && (event != Event.UPDATE
                        || columns.isEmpty()
                        || !Collections.disjoint(columns, assigned));
    }

    public boolean isAfter() {
        return timing == Timing.AFTER;
    }

    public boolean hasTransitionTable() {
        return oldTable != null || newTable != null;
    }

    public String level() {
        return forEachRow ? "ROW" : "STATEMENT";
    }

    /// The values of its function's `TG_` variables, in the order of `ProceduralHeader.OF_TRIGGER`.
    public List<Expr.Constant> facts(String schema, Table table, Event event) {
        List<Bytes> given = Lists.map(arguments, Bytes::of);
        return List.of(
                text(SqlType.NAME, name),
                text(SqlType.TEXT, timing.words()),
                text(SqlType.TEXT, level()),
                text(SqlType.TEXT, event.name()),
                new Expr.Constant(SqlType.OID, table.oid()),
                text(SqlType.NAME, table.name()),
                text(SqlType.NAME, table.name()),
                text(SqlType.NAME, schema),
                new Expr.Constant(SqlType.INT4, (long) given.size()),
                new Expr.Constant(
                        SqlType.arrayOf(SqlType.TEXT),
                        given.isEmpty() ? null : SqlArray.of(SqlType.TEXT, given).startingAt(0)));
    }

    private static Expr.Constant text(SqlType type, String text) {
        return new Expr.Constant(type, Bytes.of(text));
    }

    public Trigger with(Firing other) {
        return changed(oid, name, columns, condition, other, parent);
    }

    public Trigger named(String other) {
        return changed(oid, other, columns, condition, firing, parent);
    }

    /// The copy that a partition has, with its own columns.
    public Trigger copy(long ownOid, List<Integer> ownColumns, @Nullable Definition ownCondition) {
        return changed(ownOid, name, ownColumns, ownCondition, firing, oid);
    }

    Trigger map(UnaryOperator<Term> terms) {
        return changed(
                oid,
                name,
                columns,
                condition == null ? null : condition.map(terms),
                firing,
                parent);
    }

    private Trigger changed(
            long newOid,
            String newName,
            List<Integer> newColumns,
            @Nullable Definition newCondition,
            Firing newFiring,
            @Nullable Long newParent) {
        return new Trigger(
                newOid,
                newName,
                timing,
                forEachRow,
                events,
                newColumns,
                newCondition,
                function,
                arguments,
                newFiring,
                oldTable,
                newTable,
                deferral,
                newParent,
                referenced);
    }

    /// The table of an entry that can have triggers. See [View#asTable].
    public static Table ownerOf(Entry entry) {
        return entry instanceof View view ? view.asTable() : (Table) entry;
    }
}
