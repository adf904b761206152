package io.coppice.coordinator.system;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ast.Expression;
import io.coppice.coordinator.parser.Parser;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextFormat;
import io.coppice.engine.types.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Writes stored definitions as the SQL that would make them.
record Definitions(SessionView view) {
    String expression(StoredExpression stored) {
        if (Parser.expression(stored.sql()) instanceof Expression.Literal written
                && written.kind() == Expression.Literal.Kind.STRING) {
            SqlType type = stored.bound().type();
            String literal =
                    stored.bound() instanceof Expr.Constant constant
                            ? literal(constant)
                            : quoted(written.text());
            return literal
                    + (literal.startsWith("'")
                            ? "::" + (type.kind() == TypeKind.BPCHAR ? "bpchar" : typeName(type))
                            : "");
        }
        if (stored.sql().matches("(?i)nextval\\('[^']*'(::regclass)?\\)")) {
            return Dependencies.relationsNamed(stored.bound())
                    .findFirst()
                    .map(sequence -> "nextval(" + quoted(relationName(sequence)) + "::regclass)")
                    .orElse(stored.sql());
        }
        return stored.sql();
    }

    /// @param pretty leaves out the parentheses and the schema that are not needed
    String index(Index index, boolean pretty) {
        Table table = view.catalog().table(index.table());
        String name = Keywords.quoteIfNeeded(index.name());
        String target =
                pretty
                        ? relationName(table.oid())
                        : ObjectNames.qualified(
                                Listing.of(view).relation(table.oid()).orElseThrow());
        String keys =
                index.keys().stream()
                        .map(key -> key(table, key) + order(key))
                        .collect(Collectors.joining(", ", "(", ")"));
        if (index.kind() == Index.Kind.PROJECTION) {
            return "CREATE PROJECTION "
                    + name
                    + " ON "
                    + target
                    + " "
                    + columns(table, index.columns())
                    + " ORDER BY "
                    + keys;
        }
        String options =
                index.options().entrySet().stream()
                        .map(option -> option.getKey() + "=" + quoted(option.getValue()))
                        .collect(Collectors.joining(", "));
        return "CREATE "
                + (index.isUnique() ? "UNIQUE " : "")
                + "INDEX "
                + name
                + " ON "
                + (table.partitioning() == null ? "" : "ONLY ")
                + target
                + " USING "
                + index.kind().name().toLowerCase(Locale.ROOT)
                + " "
                + keys
                + included(table, index)
                + nullsNotDistinct(index)
                + (options.isEmpty() ? "" : " WITH (" + options + ")")
                + (index.predicate() == null
                        ? ""
                        : " WHERE " + condition(index.predicate(), pretty));
    }

    /// The column or expression at a position, from one, of an index.
    String indexColumn(Index index, long position) {
        Table table = view.catalog().table(index.table());
        return Stream.concat(
                        index.keys().stream().map(key -> key(table, key)),
                        index.columns().stream().map(id -> column(table, id)))
                .skip(Math.max(0, position - 1))
                .findFirst()
                .orElse("");
    }

    String constraint(Listing.Rule rule, boolean pretty) {
        Table table = rule.table();
        String columns = columns(table, rule.columnIds());
        String definition =
                switch (rule.stored()) {
                    case null -> "NOT NULL " + column(table, rule.columnIds().getFirst());
                    case Constraint.Key key ->
                            (key.primary() ? "PRIMARY KEY" : "UNIQUE")
                                    + nullsNotDistinct(table.index(key.index()))
                                    + " "
                                    + columns
                                    + included(table, table.index(key.index()));
                    case Constraint.Check check ->
                            "CHECK (" + condition(check.condition(), pretty) + ")";
                    case Constraint.ForeignKey key ->
                            "FOREIGN KEY "
                                    + columns
                                    + " REFERENCES "
                                    + relationName(key.parent())
                                    + columns(
                                            view.catalog().table(key.parent()), key.parentColumns())
                                    + (key.matchFull() ? " MATCH FULL" : "")
                                    + action("UPDATE", key.onUpdate())
                                    + action("DELETE", key.onDelete());
                };
        return definition
                + (rule.stored() == null || rule.stored().validated() ? "" : " NOT VALID");
    }

    Optional<String> partitionKey(Table table) {
        return Optional.ofNullable(table.partitioning())
                .map(
                        partitioning ->
                                partitioning.strategy()
                                        + " "
                                        + columns(table, partitioning.columnIds()));
    }

    Optional<String> partitionBound(Table table) {
        return Optional.ofNullable(table.parent())
                .map(parent -> requireNonNull(view.catalog().table(parent).partitioning()))
                .flatMap(
                        partitioning ->
                                partitioning.partitions().stream()
                                        .filter(partition -> partition.table() == table.oid())
                                        .findFirst())
                .map(
                        partition ->
                                switch (partition.bound()) {
                                    case Partitioning.Bound.Default _ -> "DEFAULT";
                                    case Partitioning.Bound.Values(var values) ->
                                            "FOR VALUES IN " + list(values, this::literal);
                                    case Partitioning.Bound.Range(var from, var to) ->
                                            "FOR VALUES FROM "
                                                    + list(from, this::edge)
                                                    + " TO "
                                                    + list(to, this::edge);
                                });
    }

    private String edge(Partitioning.Edge edge) {
        return edge.value() != null
                ? literal(edge.value())
                : edge.infinity() < 0 ? "MINVALUE" : "MAXVALUE";
    }

    private String literal(Expr.Constant constant) {
        Object value = constant.value();
        if (value == null || value instanceof Boolean) {
            return value == null ? "NULL" : value.toString();
        }
        String text =
                TextFormat.toString(constant.type(), value, view.planning().environment().zone());
        return constant.type().kind() == TypeKind.INT4 && !text.startsWith("-")
                ? text
                : quoted(text);
    }

    private String condition(StoredExpression condition, boolean pretty) {
        return pretty ? condition.sql() : "(" + condition.sql() + ")";
    }

    private String typeName(SqlType type) {
        return view.names().typeName(type.withoutModifier());
    }

    private String relationName(long oid) {
        return view.names().nameOf(TypeKind.REGCLASS, oid);
    }

    private static String key(Table table, Index.Key key) {
        Integer id = key.columnId();
        String sql = key.expression().sql();
        return id != null
                ? column(table, id)
                : sql.matches("\\w+\\([^()]*\\)|\\([^()]*\\)") ? sql : "(" + sql + ")";
    }

    private static String order(Index.Key key) {
        return (key.descending() ? " DESC" : "")
                + (key.nullsFirst() == key.descending()
                        ? ""
                        : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    }

    private static String included(Table table, Index index) {
        return index.columns().isEmpty() ? "" : " INCLUDE " + columns(table, index.columns());
    }

    private static String nullsNotDistinct(Index index) {
        return index.uniqueness() == Index.Uniqueness.NULLS_NOT_DISTINCT
                ? " NULLS NOT DISTINCT"
                : "";
    }

    private static String action(String event, Constraint.Action action) {
        return action == Constraint.Action.NO_ACTION
                ? ""
                : " ON " + event + " " + action.name().replace('_', ' ');
    }

    private static String columns(Table table, List<Integer> ids) {
        return list(ids, id -> column(table, id));
    }

    private static String column(Table table, int id) {
        return Keywords.quoteIfNeeded(table.column(id).name());
    }

    private static <T> String list(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(", ", "(", ")"));
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
