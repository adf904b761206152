package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.storage.PendingRewrite;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.Binder;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.TypeName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Declares, adds and alters columns. A change to a partitioned table is made in its partitions too.
record ColumnCommands(DdlContext context) {
    private static final int MAX_COLUMNS = 1600;

    private static final Map<String, SqlType> SERIAL_TYPES =
            Map.of(
                    "smallserial",
                    SqlType.INT2,
                    "serial2",
                    SqlType.INT2,
                    "serial",
                    SqlType.INT4,
                    "serial4",
                    SqlType.INT4,
                    "bigserial",
                    SqlType.INT8,
                    "serial8",
                    SqlType.INT8);

    /// Gives one table a column like `model`, under a new id, and not generated.
    Column append(long oid, Column model) {
        Table table = context.table(oid);
        if (table.findColumn(model.name()).isPresent()) {
            throw SqlError.of(
                    SqlState.DUPLICATE_COLUMN,
                    "column \"%s\" specified more than once",
                    model.name());
        }
        requireUserName(model.name());
        if (table.lastColumnId() >= MAX_COLUMNS) {
            throw SqlError.of(
                    SqlState.TOO_MANY_COLUMNS, "tables can have at most %d columns", MAX_COLUMNS);
        }
        new DeclaredTypes(context).admit(table, model.name(), model.type());
        Column column = model.withId(table.lastColumnId() + 1).withGeneration(null);
        context.edit(oid, draft -> draft.add(column));
        return column;
    }

    /// Gives one table a column as it is declared.
    Column declare(long oid, ColumnSpec spec) {

        TypeName written = spec.type();
        boolean bare =
                !written.array()
                        && written.modifiers().isEmpty()
                        && written.name().schema() == null;
        SqlType serial = !bare ? null : SERIAL_TYPES.get(spec.type().name().name());
        SqlType type =
                serial != null ? serial : Planner.resolveType(spec.type(), context.planning());
        DeclaredTypes.requireColumnCollation(type, spec.collation(), spec.name().position());
        if (Stream.of(serial, spec.identity(), spec.defaultValue(), spec.generation())
                        .filter(Objects::nonNull)
                        .count()
                > 1) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "multiple default values specified for column \"%s\" of table \"%s\"",
                    spec.name(),
                    context.table(oid).name());
        }
        Column column =
                append(
                        oid,
                        Column.of(0, spec.name().text(), type)
                                .withCollation(spec.collation())
                                .withNotNull(spec.notNull())
                                .withDefault(
                                        bindDefault(spec.defaultValue(), type),
                                        Column.Identity.NONE));
        if (spec.identity() != null) {
            new IdentityColumns(context).declare(oid, column, spec.identity());
        } else if (serial != null) {
            new IdentityColumns(context)
                    .drawFromSequence(oid, column, List.of(), Column.Identity.NONE);
        }
        if (spec.notNullName() != null) {
            new NotNullConstraints(context)
                    .rename(
                            context.table(oid),
                            context.table(oid).column(column.id()),
                            spec.notNullName());
        }
        new TuningCommands(context).setStorage(context.table(oid), spec.name(), spec.storage());
        return context.table(oid).column(column.id());
    }

    private static void requireUserName(String name) {
        if (Keywords.SYSTEM_COLUMNS.contains(name)) {
            throw SqlError.of(
                    SqlState.DUPLICATE_COLUMN,
                    "column name \"%s\" conflicts with a system column name",
                    name);
        }
    }

    private @Nullable StoredExpression bindDefault(
            @Nullable Sourced<Expression> value, SqlType type) {
        return value == null
                ? null
                : new StoredExpressions(context)
                        .bind(value.node(), null, type, "DEFAULT expressions");
    }

    /// Rows that exist read the default from the catalog, unless each needs a value of its own.
    /// Returns false if IF NOT EXISTS has found the column.
    boolean add(long oid, AlterAction.AddColumn action, PendingRewrite rewrite) {
        Table before = context.table(oid);
        ObjectLookup.requireTopmost(before, "add column to");
        String name = action.column().name().text();
        if (before.findColumn(name).isPresent()) {
            context.failOrSkip(
                    action.ifNotExists(),
                    SqlError.of(
                            SqlState.DUPLICATE_COLUMN,
                            "column \"%s\" of relation \"%s\" already exists",
                            name,
                            before.name()));
            return false;
        }
        Column declared = declare(oid, action.column());
        Expr value =
                declared.defaultValue() != null
                        ? declared.defaultValue().bound()
                        : Binder.defaultOf(declared.type(), context.planning());
        Expr.Constant shared =
                action.column().generation() != null ? null : sharedValue(value, declared.type());
        boolean perRow = shared == null;
        if (shared == null || shared.value() != null) {
            new TypeDependents(context).requireUnstored(before);
        }
        Column column =
                declared.withType(
                        declared.type(), shared == null || shared.value() == null ? null : shared);
        context.edit(oid, draft -> draft.replace(column));
        for (Table partition : context.family(oid).stream().skip(1).toList()) {
            append(partition.oid(), column.inherited());
            new TuningCommands(context)
                    .setStorage(
                            context.table(partition.oid()),
                            action.column().name(),
                            action.column().storage());
        }
        new GeneratedColumns(context).define(oid, List.of(action.column()));
        if (perRow) {
            rewrite.compute(name);
        } else if (column.notNull() && column.absent() == null) {
            rewrite.verify(name);
        }
        return true;
    }

    /// Null if each row needs a value of its own, or if a domain refuses the value, which matters only if there are rows.
    private Expr.@Nullable Constant sharedValue(Expr value, SqlType type) {
        try {
            return Bindings.isVolatile(value)
                    ? null
                    : new Expr.Constant(
                            type, new StoredExpressions(context).evaluate(value).value());
        } catch (SqlError error) {
            if (error.state() != SqlState.CHECK_VIOLATION
                    && error.state() != SqlState.NOT_NULL_VIOLATION) {
                throw error;
            }
            return null;
        }
    }

    void rename(long oid, AlterAction.RenameColumn action) {
        Table table = context.table(oid);
        ObjectLookup.requireTopmost(table, "rename column of");
        List<Integer> ids =
                ObjectLookup.columnIds(
                        table, List.of(action.column()), "column \"%s\" does not exist");
        String old = table.column(ids.getFirst()).name();
        requireUserName(action.newName());
        if (table.findColumn(action.newName()).isPresent()) {
            throw SqlError.of(
                    SqlState.DUPLICATE_COLUMN,
                    "column \"%s\" of relation \"%s\" already exists",
                    action.newName(),
                    table.name());
        }
        new NewNames(context).keepNotNullNames(oid);
        context.editColumn(oid, old, column -> column.withName(action.newName()));
        context.family(oid).forEach(member -> context.edit(member.oid(), TableOptions::refresh));
    }

    void setDefault(long oid, AlterAction.SetDefault action, boolean only) {
        Column column = plainColumn(oid, action.column());
        if (column.generation() != null) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "column \"%s\" of relation \"%s\" is a generated column",
                    column.name(),
                    context.table(oid).name());
        }
        StoredExpression value = bindDefault(action.value(), column.type());
        context.editColumn(
                oid, only, column.name(), old -> old.withDefault(value, Column.Identity.NONE));
    }

    private Column plainColumn(long oid, Name name) {
        Column column = ObjectLookup.column(context.table(oid), name);
        if (column.identity() != Column.Identity.NONE) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "column \"%s\" of relation \"%s\" is an identity column",
                    name,
                    context.table(oid).name());
        }
        return column;
    }

    void setNotNull(long oid, AlterAction.SetNotNull action, boolean only) {
        Table table = context.table(oid);
        Column column =
                action.notNull()
                        ? ObjectLookup.column(table, action.column())
                        : plainColumn(oid, action.column());
        NotNullConstraints constraints = new NotNullConstraints(context);
        if (action.notNull()) {
            constraints.set(table, column, ExistingRows.CHECKED);
        } else if (column.notNull()) {
            constraints.drop(table, column, only);
        }
    }

    void drop(long oid, AlterAction.DropColumn action) {
        Table table = context.table(oid);
        ObjectLookup.requireTopmost(table, "drop column from");
        if (table.findColumn(action.column().text()).isEmpty()) {
            context.failOrSkip(
                    action.ifExists(), ObjectLookup.noColumn(table, action.column().text()));
            return;
        }
        List<ObjectAddress> columns =
                Lists.map(context.family(oid), member -> droppable(member, action.column()));
        new DropCascade(context, action.cascade()).drop(columns);
    }

    private static ObjectAddress droppable(Table table, Name name) {
        Column column = ObjectLookup.column(table, name);
        if (table.partitioning() != null && table.partitioning().inputIds().contains(column.id())) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "cannot drop column \"%s\" because it is part of the partition key of relation \"%s\"",
                    column.name(),
                    table.name());
        }
        return ObjectAddress.column(table.oid(), column.id());
    }
}
