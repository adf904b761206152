package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.storage.IndexRules;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.Sourced;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// Btree indexes, bloom filters and projections.
public record IndexCommands(DdlContext context) {

    /// CONCURRENTLY leaves the building to the background, unless the rows could make it fail.
    public void create(Ddl.CreateIndex statement) {
        Table table =
                new ObjectLookup(context)
                        .lockedWithRows(statement.table(), TableLock.SHARE_ROW_EXCLUSIVE);
        context.requireNoDeferredChecks(table.oid(), "CREATE INDEX");
        Index.Kind kind =
                switch (statement.method()) {
                    case "btree" -> Index.Kind.BTREE;
                    case "bloom" -> Index.Kind.BLOOM;
                    case "hash", "gin", "gist", "spgist", "brin" ->
                            throw SqlError.unsupported("access method \"%s\"", statement.method())
                                    .hint("Use btree or bloom.");
                    default ->
                            throw SqlError.of(
                                    SqlState.UNDEFINED_OBJECT,
                                    "access method \"%s\" does not exist",
                                    statement.method());
                };
        List<Index.Key> keys = statement.keys().stream().map(key -> keyOf(key, table)).toList();
        List<Integer> included =
                ObjectLookup.columnIds(table, statement.include(), "column \"%s\" does not exist");
        String name =
                statement.name() != null
                        ? statement.name()
                        : new NewNames(context).inventIndexName(table, keys, included, null);

        Index index =
                new Index(
                        context.editor().newOid(),
                        table.oid(),
                        name,
                        kind,
                        keys,
                        included,
                        uniqueness(statement.unique(), statement.nullsNotDistinct()),
                        statement.where() == null
                                ? null
                                : bindPredicate(statement.where().node(), table),
                        options(kind, statement.options()),
                        null);
        if (!new NewNames(context).claim(table.schema(), name, statement.ifNotExists())) {
            return;
        }
        if (kind == Index.Kind.BLOOM
                && (index.isUnique() || !index.columns().isEmpty() || IndexRules.canFail(index))) {
            throw SqlError.unsupported(
                    "a bloom index that is unique, partial, on an expression or with INCLUDE");
        }
        add(
                index.withIncomplete(statement.only() && !table.partitionIds().isEmpty()),
                !statement.concurrently() || IndexRules.canFail(index));
    }

    private StoredExpression bindPredicate(Expression predicate, Table table) {
        return new StoredExpressions(context)
                .bind(predicate, table, SqlType.BOOL, "index predicates");
    }

    private Index.Key keyOf(Ddl.IndexElement key, Table table) {
        StoredExpression expression = keyExpression(table, key.expression());
        SqlType type = expression.bound().type();
        DeclaredTypes.requireColumnCollation(
                type, key.collation(), key.expression().node().position());
        String usual =
                expression.bound() instanceof Expr.Column column
                        ? table.column(column.index()).collation()
                        : null;
        String collation =
                Objects.requireNonNullElse(usual, "default").equals(key.collation())
                        ? null
                        : key.collation();
        return new Index.Key(
                expression,
                key.descending(),
                key.nullsFirst(),
                collation,
                OperatorClasses.checked(key.operatorClass(), type));
    }

    public void create(Ddl.CreateProjection statement) {
        Table table =
                new ObjectLookup(context)
                        .lockedWithRows(statement.table(), TableLock.SHARE_ROW_EXCLUSIVE);
        List<Integer> columns =
                ObjectLookup.columnIds(table, statement.columns(), "column \"%s\" does not exist")
                        .stream()
                        .distinct()
                        .toList();
        List<Integer> order =
                ObjectLookup.columnIds(table, statement.orderBy(), "column \"%s\" does not exist");
        for (int id : order) {
            if (!columns.contains(id)) {
                throw SqlError.of(
                        SqlState.INVALID_COLUMN_REFERENCE,
                        "column \"%s\" is in ORDER BY but not in the projection",
                        table.column(id).name());
            }
        }
        if (new NewNames(context)
                .claim(table.schema(), statement.name(), statement.ifNotExists())) {
            add(
                    new Index(
                            context.editor().newOid(),
                            table.oid(),
                            statement.name(),
                            Index.Kind.PROJECTION,
                            keysOn(table, order),
                            columns,
                            Index.Uniqueness.NONE,
                            null,
                            Map.of(),
                            null),
                    false);
        }
    }

    static Index.Uniqueness uniqueness(boolean unique, boolean nullsNotDistinct) {
        return !unique
                ? Index.Uniqueness.NONE
                : nullsNotDistinct
                        ? Index.Uniqueness.NULLS_NOT_DISTINCT
                        : Index.Uniqueness.NULLS_DISTINCT;
    }

    static List<Index.Key> keysOn(Table table, List<Integer> columnIds) {
        return columnIds.stream().map(id -> Index.Key.of(table.column(id))).toList();
    }

    private StoredExpression keyExpression(Table table, Sourced<Expression> key) {
        if (key.node() instanceof Expression.ColumnRef(var names, int position)
                && names.size() == 1) {
            Name column = new Name(names.getFirst(), position);
            List<Integer> ids =
                    ObjectLookup.columnIds(table, List.of(column), "column \"%s\" does not exist");
            return StoredExpression.of(table.column(ids.getFirst()));
        }
        return new StoredExpressions(context).bind(key.node(), table, null, "index expressions");
    }

    /// Adds an index to its table, and unless it is to stay incomplete, copies of it to the partitions.
    ///
    /// @param more adds the constraint that it keeps
    void add(Index index, boolean buildNow, Constraint... more) {
        IndexRules.requireUsable(index);

        Table table =
                context.edit(
                        index.table(),
                        draft -> {
                            draft.indexes.add(index);
                            draft.constraints.addAll(List.of(more));
                        });
        if (buildNow) {
            new TableRewriter(context).buildIndexes(table, List.of(index));
        }
        if (!index.incomplete()) {
            new PartitionInheritance(context)
                    .passDown(
                            table.oid(),
                            index,
                            buildNow ? ExistingRows.CHECKED : ExistingRows.NONE);
        }
    }

    static Map<String, String> options(Index.Kind kind, List<Option> options) {
        Map<String, String> checked = new LinkedHashMap<>();
        for (Option option : options) {
            checked.put(
                    option.name(),
                    switch (kind + " " + option.name()) {
                        case "BLOOM fpp" -> number(option, "0.000001", "0.5").toPlainString();
                        case "BLOOM max_bytes" ->
                                number(option, "64", "16777216").toBigInteger().toString();
                        case "BTREE fillfactor" ->
                                number(option, "10", "100").toBigInteger().toString();
                        default -> throw TableOptions.unrecognized(option);
                    });
        }
        return checked;
    }

    private static BigDecimal number(Option option, String least, String greatest) {
        BigDecimal value;
        try {
            value = new BigDecimal(String.valueOf(option.value()).strip());
        } catch (NumberFormatException _) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "invalid value for numeric option \"%s\": %s",
                    option.name(),
                    option.value());
        }
        if (value.compareTo(new BigDecimal(least)) < 0
                || value.compareTo(new BigDecimal(greatest)) > 0) {
            throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "value %s out of bounds for option \"%s\"",
                            option.value(),
                            option.name())
                    .detail("Valid values are between \"%s\" and \"%s\".", least, greatest);
        }
        return value;
    }
}
