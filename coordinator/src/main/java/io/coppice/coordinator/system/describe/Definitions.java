package io.coppice.coordinator.system.describe;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Term;
import io.coppice.catalog.model.View;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.catalog.print.EvaluatedSql;
import io.coppice.catalog.print.Literals;
import io.coppice.catalog.print.Naming;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Writes stored definitions as the SQL that would make them.
public record Definitions(NameScope view) {
    public String query(View stored, boolean pretty) {
        return printer(pretty).print(stored) + ";";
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
                        .map(option -> option.getKey() + "=" + Literals.quoted(option.getValue()))
                        .collect(Collectors.joining(", "));
        return "CREATE "
                + (index.isDeclaredUnique() ? "UNIQUE " : "")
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

    public Optional<String> partitionKey(Table table) {
        return Optional.ofNullable(table.partitioning())
                .map(
                        partitioning ->
                                partitioning.strategy()
                                        + " "
                                        + columns(table, partitioning.columnIds()));
    }

    /// The condition that a partition's rows meet, for one that lists values or spans a range of one column.
    public Optional<String> partitionCondition(Table table) {
        return boundOf(table).flatMap(bound -> partitionCondition(bound, table));
    }

    private Optional<? extends String> partitionCondition(Partitioning.Bound bound, Table table) {
        Table parent = view.catalog().table(requireNonNull(table.parent()));
        List<Integer> ids = requireNonNull(parent.partitioning()).columnIds();
        Expr key = new Expr.Column(ids.getFirst(), parent.column(ids.getFirst()).type());
        return (bound instanceof Partitioning.Bound.Default
                        ? remainder(key, requireNonNull(parent.partitioning()))
                        : condition(key, bound))
                .filter(_ -> ids.size() == 1)
                .map(condition -> print(condition, parent));
    }

    /// What no other partition takes.
    private static Optional<Expr> remainder(Expr key, Partitioning partitioning) {
        List<Expr> ranges = new ArrayList<>();
        List<Expr.Constant> listed = new ArrayList<>();
        for (Partitioning.Partition partition : partitioning.partitions()) {
            switch (partition.bound()) {
                case Partitioning.Bound.Default _ -> {}
                case Partitioning.Bound.Values(var values) -> listed.addAll(values);
                case Partitioning.Bound.Range range -> ranges.add(Expr.allOf(limits(key, range)));
            }
        }
        if (!listed.isEmpty()) {
            return condition(key, new Partitioning.Bound.Values(listed)).map(Expr.Not::new);
        }
        return ranges.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Expr.Not(
                                new Expr.And(
                                        List.of(
                                                new Expr.Not(new Expr.IsNull(key)),
                                                anyOf(ranges)))));
    }

    private static Expr anyOf(List<Expr> ranges) {
        return ranges.size() == 1 ? ranges.getFirst() : new Expr.Or(ranges);
    }

    private static List<Expr> limits(Expr key, Partitioning.Bound.Range range) {
        return Stream.<Expr>concat(
                        Stream.ofNullable(range.from().getFirst().value())
                                .map(
                                        low ->
                                                new Expr.Compare(
                                                        Comparison.GREATER_OR_EQUAL, key, low)),
                        Stream.ofNullable(range.to().getFirst().value())
                                .map(high -> new Expr.Compare(Comparison.LESS, key, high)))
                .toList();
    }

    private static Optional<Expr> condition(Expr key, Partitioning.Bound bound) {
        List<Expr> terms = new ArrayList<>(List.of(new Expr.Not(new Expr.IsNull(key))));
        switch (bound) {
            case Partitioning.Bound.Default _ -> {
                return Optional.empty();
            }
            case Partitioning.Bound.Range range -> terms.addAll(limits(key, range));
            case Partitioning.Bound.Values(var values) -> {
                List<Expr> listed =
                        List.copyOf(
                                values.stream().filter(value -> value.value() != null).toList());
                Expr among =
                        listed.size() == 1
                                ? new Expr.Compare(Comparison.EQUAL, key, listed.getFirst())
                                : new Expr.In(key, listed);
                if (listed.size() < values.size()) {
                    return Optional.of(
                            listed.isEmpty()
                                    ? new Expr.IsNull(key)
                                    : new Expr.Or(List.of(new Expr.IsNull(key), among)));
                }
                terms.add(among);
            }
        }
        return Optional.of(Expr.allOf(terms));
    }

    private Optional<Partitioning.Bound> boundOf(Table table) {
        return Optional.ofNullable(table.parent())
                .map(parent -> requireNonNull(view.catalog().table(parent).partitioning()))
                .flatMap(
                        partitioning ->
                                partitioning.partitions().stream()
                                        .filter(partition -> partition.table() == table.oid())
                                        .findFirst())
                .map(Partitioning.Partition::bound);
    }

    public Optional<String> partitionBound(Table table) {
        return boundOf(table).map(this::boundText);
    }

    private String boundText(Partitioning.Bound bound) {
        return switch (bound) {
            case Partitioning.Bound.Default _ -> "DEFAULT";
            case Partitioning.Bound.Values(var values) ->
                    "FOR VALUES IN " + list(values, this::literal);
            case Partitioning.Bound.Range(var from, var to) ->
                    "FOR VALUES FROM " + list(from, this::edge) + " TO " + list(to, this::edge);
        };
    }

    private String edge(Partitioning.Edge edge) {
        return edge.value() != null
                ? literal(edge.value())
                : edge.infinity() < 0 ? "MINVALUE" : "MAXVALUE";
    }

    private String literal(Expr.Constant constant) {
        return new Literals(naming()).bare(constant);
    }

    /// A condition that nobody wrote is bound first, to be printed as any other.
    private String print(Expr condition, Table table) {
        Expression syntax =
                Parser.expression(new EvaluatedSql(view.catalog(), table).of(condition));
        return printer(false)
                .print(
                        DefinitionWriter.define(
                                syntax, table, null, "partition bounds", view.planning()),
                        table);
    }

    private DefinitionPrinter printer(boolean pretty) {
        return new DefinitionPrinter(
                naming(), pretty ? DefinitionPrinter.Style.PRETTY : DefinitionPrinter.Style.PLAIN);
    }

    private Naming naming() {
        return new NameResolver(view.planning()).naming();
    }

    private String relationName(long oid) {
        return naming().relation(oid);
    }

    private String key(Table table, Index.Key key, boolean pretty) {
        String sql = printer(pretty).print(key.expression(), table);
        return key.columnId() != null || looksLikeCall(sql) ? sql : "(" + sql + ")";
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

    private static boolean looksLikeCall(String sql) {
        Expression parsed = Parser.expression(sql);
        return parsed instanceof Expression.Keyword
                || parsed instanceof Expression.Call
                || parsed instanceof Expression.Choice;
    }
}
