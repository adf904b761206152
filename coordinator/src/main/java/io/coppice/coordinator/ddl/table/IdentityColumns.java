package io.coppice.coordinator.ddl.table;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.object.SequenceCommands;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.Option;
import java.util.List;
import java.util.Map;

/// Columns that draw from a sequence of their own. A partition's draw from its parent's.
record IdentityColumns(DdlContext context) {
    void declare(long oid, Column column, ColumnSpec.IdentitySpec identity) {
        for (Option option : identity.options()) {
            if (option.name().equals("as")) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options")
                        .at(option.position());
            }
        }
        drawFromSequence(oid, column, identity.options(), kindOf(identity));
    }

    private static Column.Identity kindOf(ColumnSpec.IdentitySpec identity) {
        return identity.always() ? Column.Identity.ALWAYS : Column.Identity.BY_DEFAULT;
    }

    /// Makes a column take its values from a new sequence that it owns.
    void drawFromSequence(long oid, Column column, List<Option> options, Column.Identity identity) {
        requireInteger(column.type());
        SequenceCommands sequences = new SequenceCommands(context);
        StoredExpression next =
                sequences.nextValueOf(
                        sequences.createFor(context.table(oid), column, options), column.type());
        context.edit(
                oid, draft -> draft.replace(column.withNotNull(true).withDefault(next, identity)));
    }

    /// Gives a column an identity that counts as another does, from its start. As in PostgreSQL, its sequence is a bigint.
    void copy(Table source, Column original, long oid, Column copy) {
        Sequence model = sequenceOf(source, original.name());
        Map<String, Object> values =
                Map.of(
                        "as",
                        "int8",
                        "start",
                        model.start(),
                        "increment",
                        model.increment(),
                        "minvalue",
                        model.min(),
                        "maxvalue",
                        model.max(),
                        "cache",
                        model.cache(),
                        "cycle",
                        model.cycle());
        List<Option> options =
                Lists.map(
                        values.entrySet(),
                        value ->
                                new Option(
                                        value.getKey(), List.of(value.getValue().toString()), 0));
        drawFromSequence(oid, copy, options, original.identity());
    }

    /// Has the sequence of an identity column follow it to another type.
    void retype(Table table, Column column, SqlType type) {
        requireInteger(type);
        Option as = new Option("as", List.of(type.internalName()), 0);
        new SequenceCommands(context).alter(sequenceOf(table, column.name()), List.of(as));
    }

    /// Others may be OWNED BY the column too.
    private Sequence sequenceOf(Table table, String name) {
        Column column = table.findColumn(name).orElseThrow();
        return requireNonNull(column.defaultValue()).definition().references().stream()
                .flatMap(used -> context.catalog().find(used.entry()).stream())
                .filter(Sequence.class::isInstance)
                .map(Sequence.class::cast)
                .findFirst()
                .orElseThrow();
    }

    private static void requireInteger(SqlType type) {
        if (!SequenceCommands.isInteger(type) || type.hasDomain()) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "identity column type must be smallint, integer, or bigint");
        }
    }

    private Table topmost(long oid, String action) {
        Table table = context.table(oid);
        if (table.parent() != null) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION, "cannot %s of a partition", action);
        }
        return table;
    }

    void add(long oid, AlterAction.AddIdentity action) {
        Table table = topmost(oid, "add identity to a column");
        Column column = ObjectLookup.column(table, action.column());
        if (!column.notNull() || column.defaultValue() != null || column.generation() != null) {
            String problem =
                    !column.notNull()
                            ? "must be declared NOT NULL before identity can be added"
                            : column.identity() == Column.Identity.NONE
                                    ? "already has a default value"
                                    : "is already an identity column";
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "column \"%s\" of relation \"%s\" %s",
                    column.name(),
                    table.name(),
                    problem);
        }
        declare(oid, column, action.identity());
        Column drawn = context.table(oid).column(column.id());
        context.editColumn(
                oid, column.name(), old -> old.withDefault(drawn.defaultValue(), drawn.identity()));
    }

    void alter(long oid, AlterAction.AlterIdentity action) {
        Table table = topmost(oid, "change identity column");
        Column column = ObjectLookup.column(table, action.column());
        if (column.identity() == Column.Identity.NONE) {
            throw notIdentity(table, column);
        }
        new SequenceCommands(context).alter(sequenceOf(table, column.name()), action.options());
        if (action.always() != null) {
            Column.Identity kind =
                    action.always() ? Column.Identity.ALWAYS : Column.Identity.BY_DEFAULT;
            context.editColumn(
                    oid, column.name(), old -> old.withDefault(old.defaultValue(), kind));
        }
    }

    private static SqlError notIdentity(Table table, Column column) {
        return SqlError.of(
                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                "column \"%s\" of relation \"%s\" is not an identity column",
                column.name(),
                table.name());
    }

    void drop(long oid, AlterAction.DropIdentity action) {
        Table table = topmost(oid, "drop identity from a column");
        Column column = ObjectLookup.column(table, action.column());
        if (column.identity() == Column.Identity.NONE) {
            context.failOrSkip(action.ifExists(), notIdentity(table, column));
            return;
        }
        context.editColumn(oid, column.name(), old -> old.withDefault(null, Column.Identity.NONE));
        new DropCascade(context, false).dropQuietly(List.of(sequenceOf(table, column.name())));
    }
}
