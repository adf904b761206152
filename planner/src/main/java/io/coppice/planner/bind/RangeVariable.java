package io.coppice.planner.bind;

import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.LockRel;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// An item of FROM, under the name that qualifies its columns.
///
/// @param hidden columns that can be named but that `*` leaves out
/// @param relation the table or view whose row type its rows have, or zero
public record RangeVariable(
        String name, List<Field> columns, List<Field> hidden, Origin origin, long relation) {
    RangeVariable(String name, List<Field> columns, List<Field> hidden, Origin origin) {
        this(name, columns, hidden, origin, 0);
    }

    RangeVariable ofRelation(long oid) {
        return new RangeVariable(name, columns, hidden, origin, oid);
    }

    public sealed interface Origin {}

    record StoredRows(Table table, RexNode rowId, RexNode partition) implements Origin {}

    /// A subquery or a view.
    ///
    /// @param locks those that it has left to the query around it; their columns are its hidden ones
    record Subquery(List<LockRel.Lock> locks) implements Origin {}

    enum Derived implements Origin {
        /// A join that has an alias.
        JOIN,
        /// A function of one column, whose name stands for its value.
        SCALAR_FUNCTION,
        /// The rows that a recursive query found in its last step.
        WORK_TABLE,
        /// `old` or `new` in RETURNING, whose system columns need its name.
        VERSION,
        /// A relation of `pg_catalog`.
        SYSTEM_CATALOG,
        OTHER
    }

    /// No statement can write an empty name.
    private static final String MARKER = "";

    /// A value that is null only where an outer join has not found a row, if one can do so.
    @Nullable RexNode presence() {
        return origin instanceof StoredRows stored
                ? stored.partition()
                : Scope.named(hidden, MARKER).stream().map(Field::value).findFirst().orElse(null);
    }

    /// The first of its columns that has this name, which one must.
    public Field column(String column) {
        return Scope.named(columns, column).getFirst();
    }

    /// The same columns under another name.
    RangeVariable named(String other, Derived kind) {
        UnaryOperator<Field> version =
                field ->
                        field.source() instanceof ColumnSource.Item item
                                ? field.from(new ColumnSource.Version(other, item))
                                : field;
        return new RangeVariable(
                other, Lists.map(columns, version), Lists.map(hidden, version), kind, relation);
    }

    RangeVariable withPresence(RexNode marker) {
        return presence() != null ? this : withHidden(MARKER, marker);
    }

    RangeVariable withHidden(String column, RexNode value) {
        return new RangeVariable(
                name,
                columns,
                Lists.append(hidden, Field.computed(column, value)),
                origin,
                relation);
    }

    static RangeVariable of(String name, List<Field> columns) {
        return new RangeVariable(name, columns, List.of(), Derived.OTHER);
    }

    RangeVariable map(UnaryOperator<RexNode> change) {
        return new RangeVariable(
                name,
                Lists.map(columns, field -> field.map(change)),
                Lists.map(hidden, field -> field.map(change)),
                origin instanceof StoredRows(var table, var rowId, var partition)
                        ? new StoredRows(table, change.apply(rowId), change.apply(partition))
                        : origin,
                relation);
    }
}
