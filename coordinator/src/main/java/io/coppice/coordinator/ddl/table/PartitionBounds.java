package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.PartitionFinder;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.storage.IndexRules;
import io.coppice.coordinator.ddl.storage.OperatorClasses;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.hash.PartitionHash;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.planner.Planner;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads the key of PARTITION BY, and the bounds of FOR VALUES.
record PartitionBounds(DdlContext context) {
    private static final int MAX_KEYS = 32;

    Partitioning key(Table table, Ddl.PartitionBy clause) {
        Partitioning.Strategy strategy = Partitioning.Strategy.valueOf(clause.strategy().name());
        if (clause.keys().size() > MAX_KEYS) {
            throw SqlError.of(
                    SqlState.TOO_MANY_COLUMNS,
                    "cannot partition using more than %d columns",
                    MAX_KEYS);
        }
        if (strategy == Partitioning.Strategy.LIST && clause.keys().size() > 1) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "cannot use \"list\" partition strategy with more than one column");
        }
        List<Integer> ids = new ArrayList<>();
        List<StoredExpression> expressions = new ArrayList<>();
        for (Ddl.IndexElement element : clause.keys()) {
            StoredExpression part = part(table, element.expression().node());
            requireSuitable(part.bound().type(), strategy);
            var _ =
                    new OperatorClasses(context)
                            .find(Index.Kind.BTREE, element.operatorClass(), part.bound().type());
            DeclaredTypes.requireCollation(
                    part.bound().type(),
                    collationOf(table, element, part, strategy),
                    element.expression().node().position());
            ids.add(part.bound() instanceof Expr.Column column ? column.index() : 0);
            if (ids.getLast() == 0) {
                expressions.add(part);
            }
        }
        return new Partitioning(strategy, ids, List.of(), expressions);
    }

    private StoredExpression part(Table table, Expression written) {
        if (written instanceof Expression.ColumnRef(var parts, int position) && parts.size() == 1) {
            List<Name> name = List.of(new Name(parts.getFirst(), position));
            List<Integer> ids =
                    ObjectLookup.columnIds(
                            table, name, "column \"%s\" named in partition key does not exist");
            return StoredExpression.of(table.column(ids.getFirst()));
        }
        StoredExpression expression =
                new StoredExpressions(context)
                        .bind(written, table, null, "partition key expressions");
        if (DeclaredTypes.isPseudo(expression.bound().type())) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "partition key has pseudo-type %s",
                    expression.bound().type().displayName());
        }
        IndexRules.requireImmutable(expression, "partition key expression");
        if (expression.columnIds().isEmpty()) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "cannot use constant expression as partition key");
        }
        return expression;
    }

    /// Bounds are ordered by their bytes. Under any collation, only equal bytes are equal.
    private static @Nullable String collationOf(
            Table table,
            Ddl.IndexElement element,
            StoredExpression part,
            Partitioning.Strategy strategy) {
        if (strategy != Partitioning.Strategy.RANGE
                || TypeCategory.ofScalar(part.bound().type()) != TypeCategory.STRING) {
            return element.collation() == null ? null : "default";
        }
        Stream<String> explicit =
                Stream.of(element.expression().node())
                        .filter(Expression.Collate.class::isInstance)
                        .map(node -> ((Expression.Collate) node).collation());
        Stream<String> implicit =
                part.columnIds().stream()
                        .flatMap(id -> Stream.ofNullable(table.column(id).collation()));
        return element.collation() != null
                ? element.collation()
                : Stream.concat(explicit, implicit).findFirst().orElse(null);
    }

    private static void requireSuitable(SqlType type, Partitioning.Strategy strategy) {
        if (strategy != Partitioning.Strategy.HASH) {
            IndexRules.requireOrdered(type);
        } else if (!PartitionHash.supports(type)) {
            throw SqlError.unsupported("hash partitioning by type %s", type.displayName());
        }
    }

    Partitioning.Bound bound(
            Table parent, Partitioning partitioning, Table table, Ddl.BoundSpec spec) {
        List<SqlType> types = Lists.map(partitioning.keys(parent), key -> key.bound().type());
        requireKind(spec, partitioning.strategy());
        return switch (spec) {
            case Ddl.BoundSpec.Default _ -> new Partitioning.Bound.Default();
            case Ddl.BoundSpec.Modulus(int modulus, int remainder) ->
                    hash(partitioning, modulus, remainder);
            case Ddl.BoundSpec.In(var values) ->
                    new Partitioning.Bound.Values(
                            values.stream()
                                    .map(value -> constant(value, types.getFirst()))
                                    .distinct()
                                    .toList());
            case Ddl.BoundSpec.FromTo(var from, var to) -> {
                Partitioning.Bound.Range range =
                        new Partitioning.Bound.Range(
                                edges(from, types, "FROM"), edges(to, types, "TO"));
                if (new PartitionFinder(parent).compare(range.from(), range.to()) >= 0) {
                    throw SqlError.of(
                            SqlState.INVALID_OBJECT_DEFINITION,
                            "empty range bound specified for partition \"%s\"",
                            table.name());
                }
                yield range;
            }
        };
    }

    private List<Partitioning.Edge> edges(
            List<Expression> values, List<SqlType> types, String side) {
        if (values.size() != types.size()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "%s must specify exactly one value per partitioning column",
                    side);
        }
        List<Partitioning.Edge> edges = new ArrayList<>();
        for (Expression value : values) {
            int infinity =
                    value instanceof Expression.ColumnRef(var names, _)
                            ? Map.of(List.of("minvalue"), -1, List.of("maxvalue"), 1)
                                    .getOrDefault(names, 0)
                            : 0;
            if (!edges.isEmpty()
                    && edges.getLast().infinity() != 0
                    && edges.getLast().infinity() != infinity) {
                throw SqlError.of(
                                SqlState.DATATYPE_MISMATCH,
                                "every bound following %1$s must also be %1$s",
                                edges.getLast().infinity() < 0 ? "MINVALUE" : "MAXVALUE")
                        .at(value.position());
            }
            Expr.Constant constant =
                    infinity != 0 ? null : constant(value, types.get(edges.size()));
            if (constant != null && constant.value() == null) {
                throw SqlError.of(
                                SqlState.INVALID_OBJECT_DEFINITION,
                                "cannot specify NULL in range bound")
                        .at(value.position());
            }
            edges.add(new Partitioning.Edge(infinity, constant));
        }
        return edges;
    }

    private Expr.Constant constant(Expression value, SqlType type) {
        return new Expr.Constant(
                type,
                new StoredExpressions(context)
                        .evaluate(
                                Planner.bindExpression(
                                        value, null, type, "partition bound", context.planning()))
                        .value());
    }

    private Partitioning.Bound hash(Partitioning partitioning, int modulus, int remainder) {
        if (modulus == 0) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "modulus for hash partition must be an integer value greater than zero");
        }
        if (remainder >= modulus) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "remainder for hash partition must be less than modulus");
        }
        for (Partitioning.Partition partition : partitioning.partitions()) {
            int other = ((Partitioning.Bound.Hash) partition.bound()).modulus();
            if (Math.max(modulus, other) % Math.min(modulus, other) != 0) {
                throw SqlError.of(
                                SqlState.INVALID_OBJECT_DEFINITION,
                                "every hash partition modulus must be a factor of the next larger modulus")
                        .detail(
                                "The new modulus %d is not %s %d, the modulus of existing partition \"%s\".",
                                modulus,
                                modulus < other ? "a factor of" : "divisible by",
                                other,
                                context.table(partition.table()).name());
            }
        }
        return new Partitioning.Bound.Hash(modulus, remainder);
    }

    private static void requireKind(Ddl.BoundSpec spec, Partitioning.Strategy strategy) {
        if (spec instanceof Ddl.BoundSpec.Default && strategy == Partitioning.Strategy.HASH) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "a hash-partitioned table may not have a default partition");
        }
        Partitioning.Strategy written =
                switch (spec) {
                    case Ddl.BoundSpec.FromTo _ -> Partitioning.Strategy.RANGE;
                    case Ddl.BoundSpec.In _ -> Partitioning.Strategy.LIST;
                    case Ddl.BoundSpec.Modulus _ -> Partitioning.Strategy.HASH;
                    case Ddl.BoundSpec.Default _ -> strategy;
                };
        if (written != strategy) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "invalid bound specification for a %s partition",
                    strategy.name().toLowerCase(Locale.ROOT));
        }
    }
}
