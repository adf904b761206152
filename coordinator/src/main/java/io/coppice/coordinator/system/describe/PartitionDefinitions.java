package io.coppice.coordinator.system.describe;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.EvaluatedSql;
import io.coppice.catalog.print.Literals;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Writes partition keys and bounds as SQL.
public record PartitionDefinitions(NameScope view) {
    public Optional<String> partitionKey(Table table) {
        Partitioning partitioning = table.partitioning();
        if (partitioning == null) {
            return Optional.empty();
        }
        String keys =
                Definitions.list(
                        partitioning.keys(table), key -> definitions().key(table, key, false));
        return Optional.of(partitioning.strategy() + " " + keys);
    }

    /// The expressions among the parts of the key.
    public Optional<String> keyExpressions(Table table) {
        return requireNonNull(table.partitioning()).expressions().stream()
                .map(key -> definitions().expression(table.oid(), key))
                .reduce((left, right) -> left + ", " + right);
    }

    /// The condition that a partition's rows meet, unless it spans a range of several columns.
    public Optional<String> partitionCondition(Table table) {
        return boundOf(table).flatMap(bound -> partitionCondition(bound, table));
    }

    private Optional<String> partitionCondition(Partitioning.Bound bound, Table table) {
        Table parent = view.catalog().table(requireNonNull(table.parent()));
        Partitioning partitioning = requireNonNull(parent.partitioning());
        List<StoredExpression> keys = partitioning.keys(parent);
        if (bound instanceof Partitioning.Bound.Hash(int modulus, int remainder)) {
            String arguments =
                    String.join(
                            ", ",
                            Lists.map(keys, key -> definitions().expression(parent.oid(), key)));
            return Optional.of(
                    "satisfies_hash_partition('%d'::oid, %d, %d, %s)"
                            .formatted(parent.oid(), modulus, remainder, arguments));
        }
        Expr key = keys.getFirst().bound();
        return (bound instanceof Partitioning.Bound.Default
                        ? remainder(key, partitioning)
                        : condition(key, bound))
                .filter(_ -> keys.size() == 1)
                .map(condition -> print(condition, parent));
    }

    /// What no other partition takes.
    private static Optional<Expr> remainder(Expr key, Partitioning partitioning) {
        List<Expr> ranges = new ArrayList<>();
        List<Expr.Constant> listed = new ArrayList<>();
        for (Partitioning.Partition partition : partitioning.partitions()) {
            switch (partition.bound()) {
                case Partitioning.Bound.Hash _, Partitioning.Bound.Default _ -> {}
                case Partitioning.Bound.Values(var values) -> listed.addAll(values);
                case Partitioning.Bound.Range range -> ranges.add(Expr.allOf(limits(key, range)));
            }
        }
        if (!listed.isEmpty()) {
            return condition(key, new Partitioning.Bound.Values(listed)).map(Expr.Not::new);
        }
        if (ranges.isEmpty()) {
            return Optional.empty();
        }
        Expr notNull = new Expr.Not(new Expr.IsNull(key));
        return Optional.of(new Expr.Not(new Expr.And(List.of(notNull, anyOf(ranges)))));
    }

    private static Expr anyOf(List<Expr> ranges) {
        return ranges.size() == 1 ? ranges.getFirst() : new Expr.Or(ranges);
    }

    private static List<Expr> limits(Expr key, Partitioning.Bound.Range range) {
        Expr low = range.from().getFirst().value();
        Expr high = range.to().getFirst().value();
        List<Expr> limits = new ArrayList<>();
        if (low != null) {
            limits.add(new Expr.Compare(Comparison.GREATER_OR_EQUAL, key, low));
        }
        if (high != null) {
            limits.add(new Expr.Compare(Comparison.LESS, key, high));
        }
        return limits;
    }

    private static Optional<Expr> condition(Expr key, Partitioning.Bound bound) {
        List<Expr> terms = new ArrayList<>(List.of(new Expr.Not(new Expr.IsNull(key))));
        switch (bound) {
            case Partitioning.Bound.Hash _, Partitioning.Bound.Default _ -> {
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
            case Partitioning.Bound.Hash(int modulus, int remainder) ->
                    "FOR VALUES WITH (modulus %d, remainder %d)".formatted(modulus, remainder);
            case Partitioning.Bound.Values(var values) ->
                    "FOR VALUES IN " + Definitions.list(values, this::literal);
            case Partitioning.Bound.Range(var from, var to) ->
                    "FOR VALUES FROM "
                            + Definitions.list(from, this::edge)
                            + " TO "
                            + Definitions.list(to, this::edge);
        };
    }

    private String edge(Partitioning.Edge edge) {
        return edge.value() != null
                ? literal(edge.value())
                : edge.infinity() < 0 ? "MINVALUE" : "MAXVALUE";
    }

    private String literal(Expr.Constant constant) {
        return new Literals(definitions().naming()).bare(constant);
    }

    /// A condition that nobody wrote is bound first, to be printed as any other.
    private String print(Expr condition, Table table) {
        Expression syntax =
                Parser.expression(new EvaluatedSql(view.catalog(), table).of(condition));
        return definitions()
                .printer(false)
                .print(
                        DefinitionWriter.define(
                                syntax, table, null, "partition bounds", view.planning()),
                        table);
    }

    private Definitions definitions() {
        return new Definitions(view);
    }
}
