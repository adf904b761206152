package io.coppice.catalog.model;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A column of a table or a view.
///
/// @param id permanent, counted from one; it is PostgreSQL's `attnum`
/// @param defaultValue of the column's type; for a serial or identity column, a call of `nextval`
/// @param absent what rows stored before the column was added read; null if they read null
/// @param notNullName the name that its NOT NULL was given, if any
/// @param collation null for the default one
/// @param notNullLocal in a partition, whether its NOT NULL is its own as well as its parent's
@Stored(
        fields =
                "id name type notNull defaultValue identity absent generation notNullName collation"
                        + " notNullLocal")
public record Column(
        int id,
        String name,
        SqlType type,
        boolean notNull,
        @Nullable StoredExpression defaultValue,
        Identity identity,
        Expr.@Nullable Constant absent,
        @Nullable Generation generation,
        @Nullable String notNullName,
        @Nullable String collation,
        boolean notNullLocal) {
    public enum Identity {
        NONE,
        BY_DEFAULT,
        ALWAYS
    }

    /// How a column is computed from the others of its row.
    ///
    /// @param virtual as it was declared; the value is stored either way
    @Stored(fields = "value virtual")
    public record Generation(StoredExpression value, boolean virtual) {
        public Generation map(UnaryOperator<StoredExpression> change) {
            return new Generation(change.apply(value), virtual);
        }
    }

    public static Column of(int id, String name, SqlType type) {
        return new Column(
                id, name, type, false, null, Identity.NONE, null, null, null, null, false);
    }

    public StoredColumn stored() {
        return new StoredColumn(id, name, type, absent);
    }

    /// The ids of the columns that this one is computed from.
    public List<Integer> sourceIds() {
        return generation == null ? List.of() : generation.value().columnIds();
    }

    public Column withId(int other) {
        return new Column(
                other,
                name,
                type,
                notNull,
                defaultValue,
                identity,
                absent,
                generation,
                notNullName,
                collation,
                notNullLocal);
    }

    public Column withName(String other) {
        return new Column(
                id,
                other,
                type,
                notNull,
                defaultValue,
                identity,
                absent,
                generation,
                notNullName,
                collation,
                notNullLocal);
    }

    public Column withNotNull(boolean required) {
        return new Column(
                id,
                name,
                type,
                required,
                defaultValue,
                identity,
                absent,
                generation,
                required ? notNullName : null,
                collation,
                required && notNullLocal);
    }

    public Column withDefault(@Nullable StoredExpression value, Identity kind) {
        return new Column(
                id,
                name,
                type,
                notNull,
                value,
                kind,
                absent,
                generation,
                notNullName,
                collation,
                notNullLocal);
    }

    public Column withType(SqlType other, Expr.@Nullable Constant otherAbsent) {
        return new Column(
                id,
                name,
                other,
                notNull,
                defaultValue,
                identity,
                otherAbsent,
                generation,
                notNullName,
                collation,
                notNullLocal);
    }

    /// Changes its default, or the expression that generates it.
    public Column withExpressions(UnaryOperator<StoredExpression> change) {
        return withDefault(defaultValue == null ? null : change.apply(defaultValue), identity)
                .withGeneration(generation == null ? null : generation.map(change));
    }

    public Column withGeneration(@Nullable Generation other) {
        return new Column(
                id,
                name,
                type,
                notNull,
                defaultValue,
                identity,
                absent,
                other,
                notNullName,
                collation,
                notNullLocal);
    }

    public Column withNotNullName(@Nullable String other) {
        return new Column(
                id,
                name,
                type,
                notNull,
                defaultValue,
                identity,
                absent,
                generation,
                other,
                collation,
                notNullLocal);
    }

    public Column withCollation(@Nullable String other) {
        return new Column(
                id,
                name,
                type,
                notNull,
                defaultValue,
                identity,
                absent,
                generation,
                notNullName,
                "default".equals(other) ? null : other,
                notNullLocal);
    }

    public Column withNotNullLocal(boolean other) {
        return new Column(
                id,
                name,
                type,
                notNull,
                defaultValue,
                identity,
                absent,
                generation,
                notNullName,
                collation,
                other);
    }

    /// As a partition takes it from its parent.
    public Column inherited() {
        return withNotNullName(null).withNotNullLocal(false);
    }
}
