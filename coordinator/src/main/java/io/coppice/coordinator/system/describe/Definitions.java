package io.coppice.coordinator.system.describe;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Extension;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Term;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.catalog.print.Literals;
import io.coppice.catalog.print.Naming;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Writes stored definitions as the SQL that would make them.
public record Definitions(NameScope view) {
    public String query(Definition stored, boolean pretty) {
        return text(stored, pretty) + ";";
    }

    /// The rule that stands for a view's query.
    public String rule(CatalogObjects.Listed relation, boolean pretty) {
        String name =
                pretty
                        ? relationName(relation.oid())
                        : naming().qualified(requireNonNull(relation.stored()));
        return "CREATE RULE \"_RETURN\" AS\n    ON SELECT TO "
                + name
                + " DO INSTEAD "
                + query(relation.query().orElseThrow(), pretty);
    }

    public String text(Definition definition, boolean pretty) {
        return printer(pretty).print(definition, List.of());
    }

    public String defaultOf(Column column) {
        return printer(false).print(requireNonNull(column.defaultValue()).definition(), List.of());
    }

    /// A column's default, or the expression that generates it.
    public String definitionOf(CatalogObjects.Attribute attribute) {
        Column.Generation generation = attribute.column().generation();
        return generation == null
                ? defaultOf(attribute.column())
                : expression(attribute.relation().oid(), generation.value());
    }

    public String expression(long table, StoredExpression stored) {
        return printer(false).print(stored, view.catalog().table(table));
    }

    /// One of a table's expressions without needless parentheses, given its usual form.
    public Optional<String> prettyForm(Table table, String usual) {
        return table.expressions().stream()
                .filter(stored -> printer(false).print(stored, table).equals(usual))
                .findFirst()
                .map(stored -> printer(true).print(stored, table));
    }

    /// @param pretty leaves out the parentheses and the schema that are not needed
    public String index(Index index, boolean pretty) {
        Table table = view.catalog().table(index.table());
        String name = Keywords.quoteIfNeeded(index.name());
        String target = pretty ? relationName(table.oid()) : naming().qualified(table);
        String keys =
                index.keys().stream()
                        .map(key -> key(table, key, pretty) + order(key))
                        .collect(Collectors.joining(", ", "(", ")"));
        if (index.isAggregateProjection()) {
            String aggregates =
                    index.aggregates().stream()
                            .map(aggregate -> printer(pretty).print(aggregate, table))
                            .collect(Collectors.joining(", ", "(", ")"));
            return "CREATE PROJECTION %s ON %s %s GROUP BY %s"
                    .formatted(name, target, aggregates, keys);
        }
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
        return "CREATE "
                + (index.isDeclaredUnique() ? "UNIQUE " : "")
                + "INDEX "
                + name
                + " ON "
                + (table.partitioning() == null ? "" : "ONLY ")
                + target
                + " USING "
                + index.kind().method()
                + " "
                + keys
                + included(table, index)
                + nullsNotDistinct(index)
                + options(index)
                + (index.predicate() == null
                        ? ""
                        : " WHERE " + printer(pretty).print(index.predicate(), table));
    }

    /// The column or expression at a position, from one, of an index.
    public String indexColumn(Index index, long position) {
        Table table = view.catalog().table(index.table());
        return Stream.concat(
                        index.keys().stream().map(key -> key(table, key, true)),
                        index.columns().stream().map(id -> column(table, id)))
                .skip(Math.max(0, position - 1))
                .findFirst()
                .orElse("");
    }

    public String constraint(CatalogObjects.Rule rule, boolean pretty) {
        Table table = rule.table();
        String columns = rule.kind() == 'x' ? "" : columns(table, rule.columnIds());
        String definition =
                switch (rule.stored()) {
                    case null -> "NOT NULL " + column(table, rule.columnIds().getFirst());
                    case Constraint.Key key when rule.kind() == 'x' ->
                            exclusion(table, table.index(key.index()), pretty);
                    case Constraint.Key key ->
                            (key.primary() ? "PRIMARY KEY" : "UNIQUE")
                                    + nullsNotDistinct(table.index(key.index()))
                                    + " "
                                    + columns
                                    + included(table, table.index(key.index()));
                    case Constraint.Check check ->
                            "CHECK (" + printer(pretty).print(check.condition(), table) + ")";
                    case Constraint.ForeignKey key -> {
                        String parentColumns =
                                columns(view.catalog().table(key.parent()), key.parentColumns());
                        yield "FOREIGN KEY "
                                + columns
                                + " REFERENCES "
                                + relationName(key.parent())
                                + parentColumns
                                + (key.matchFull() ? " MATCH FULL" : "")
                                + action("UPDATE", key.onUpdate())
                                + action("DELETE", key.onDelete())
                                + (key.resetOnDelete().isEmpty()
                                        ? ""
                                        : " " + columns(table, key.resetOnDelete()));
                    }
                };
        Constraint stored = rule.stored();
        return stored == null
                ? definition
                : definition
                        + deferral(table.deferralOf(stored))
                        + (stored.validated() ? "" : " NOT VALID");
    }

    private static String deferral(Deferral deferral) {
        return switch (deferral) {
            case NOT_DEFERRABLE -> "";
            case INITIALLY_IMMEDIATE -> " DEFERRABLE";
            case INITIALLY_DEFERRED -> " DEFERRABLE INITIALLY DEFERRED";
        };
    }

    public Optional<String> defaultOf(Domain domain) {
        return Optional.ofNullable(domain.defaultValue())
                .map(value -> printer(false).print(value.definition(), List.of()));
    }

    /// The condition of a domain's check.
    public Optional<String> condition(Domain.Rule rule, boolean pretty) {
        return Optional.ofNullable(rule.condition())
                .map(
                        stored ->
                                printer(pretty)
                                        .print(withValueKeyword(stored.definition()), List.of()));
    }

    private static Definition withValueKeyword(Definition condition) {
        return condition.map(
                term -> term instanceof Term.ColumnRef ? new Term.Words("VALUE") : term);
    }

    public String constraint(Domain.Rule rule, boolean pretty) {
        return condition(rule, pretty).map(text -> "CHECK (" + text + ")").orElse("NOT NULL")
                + (rule.validated() ? "" : " NOT VALID");
    }

    DefinitionPrinter printer(boolean pretty) {
        return new DefinitionPrinter(
                naming(), pretty ? DefinitionPrinter.Style.PRETTY : DefinitionPrinter.Style.PLAIN);
    }

    Naming naming() {
        return new NameResolver(view.planning()).naming();
    }

    private String relationName(long oid) {
        return naming().relation(oid);
    }

    private String key(Table table, Index.Key key, boolean pretty) {
        return key(table, key.expression(), pretty);
    }

    String key(Table table, StoredExpression key, boolean pretty) {
        String sql = printer(pretty).print(key, table);
        return key.bound() instanceof Expr.Column || looksLikeCall(sql) ? sql : "(" + sql + ")";
    }

    private String order(Index.Key key) {
        return (key.collation() == null
                        ? ""
                        : " COLLATE " + Keywords.quoteIfNeeded(key.collation()))
                + (key.operatorClass() == null
                        ? ""
                        : " " + schemaOfClass(key) + key.operatorClass())
                + (key.descending() ? " DESC" : "")
                + (key.nullsFirst() == key.descending()
                        ? ""
                        : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    }

    private static String optionValue(String value) {
        return Keywords.quoteIfNeeded(value).equals(value) ? value : Literals.quoted(value);
    }

    private String exclusion(Table table, Index index, boolean pretty) {
        return "EXCLUDE USING "
                + index.kind().method()
                + index.keys().stream()
                        .map(
                                key ->
                                        key(table, key, pretty)
                                                + order(key)
                                                + " WITH "
                                                + requireNonNull(key.exclusion()).operator())
                        .collect(Collectors.joining(", ", " (", ")"))
                + included(table, index)
                + options(index)
                + (index.predicate() == null
                        ? ""
                        : " WHERE (" + printer(pretty).print(index.predicate(), table) + ")");
    }

    private static String options(Index index) {
        return index.options().isEmpty()
                ? ""
                : index.options().entrySet().stream()
                        .map(option -> option.getKey() + "=" + optionValue(option.getValue()))
                        .collect(Collectors.joining(", ", " WITH (", ")"));
    }

    private String schemaOfClass(Index.Key key) {
        if (key.extension() == null) {
            return "";
        }
        Extension extension = (Extension) view.catalog().find(key.extension()).orElseThrow();
        Schema schema = view.catalog().schema(extension.schema());
        return naming().isOnPath(schema) ? "" : Keywords.quoteIfNeeded(schema.name()) + ".";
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

    static <T> String list(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(", ", "(", ")"));
    }

    private static boolean looksLikeCall(String sql) {
        Expression parsed = Parser.expression(sql);
        return parsed instanceof Expression.Keyword
                || parsed instanceof Expression.Call
                || parsed instanceof Expression.Choice;
    }
}
