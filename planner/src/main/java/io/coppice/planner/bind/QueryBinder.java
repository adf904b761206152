package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Binds queries that stand in one scope.
record QueryBinder(BindContext binding, Scope outside) {
    BoundQuery bind(Query query) {
        return withKnownTypes(bindLoosely(query));
    }

    BoundQuery withKnownTypes(BoundQuery query) {
        return query.convert((_, value) -> binding.coercions.known(value));
    }

    /// Leaves literal columns without a type, for a set operation or an INSERT to decide.
    BoundQuery bindLoosely(Query query) {
        binding.countQueries(1);
        return binding.nested(
                () ->
                        new QueryBinder(
                                        binding,
                                        new WithBinder(binding).bind(query.with(), outside, false))
                                .body(query));
    }

    /// Binds all but the WITH clause.
    BoundQuery body(Query query) {
        if (!query.locking().isEmpty() && !(query.body() instanceof Query.Select)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "%s is not allowed with UNION/INTERSECT/EXCEPT or VALUES",
                    RowLocking.nameOf(query.locking().getFirst()));
        }
        return switch (query.body()) {
            case Query.Select select -> new SelectBinder(binding, outside, query).select(select);
            case Query.Values values -> ordered(values(values), query);
            case Query.Nested nested -> ordered(bind(nested.query()), query);
            case Query.SetOperation operation -> ordered(combine(operation), query);
        };
    }

    private BoundQuery ordered(BoundQuery rows, Query query) {
        return query.orderBy().isEmpty() && query.limit().equals(Query.Limit.NONE)
                ? rows
                : new SelectBinder(binding, outside, query).order(rows);
    }

    private BoundQuery values(Query.Values written) {
        ExpressionBinder expressions =
                new ExpressionBinder(binding, outside, Clause.plain("VALUES"));
        Query.Values values = new ValuesStars(binding, outside).expand(written);
        checkRowLengths(values);
        List<List<RexNode>> rows = Lists.map(values.rows(), expressions::bindAll);
        List<List<RexNode>> columns =
                Lists.generate(rows.getFirst().size(), i -> Lists.map(rows, row -> row.get(i)));
        List<SqlType> types =
                Lists.map(columns, column -> binding.coercions.commonType(column, "VALUES"));
        RelNode rel =
                Rels.values(
                        binding.cluster, Lists.map(rows, row -> convertedRow(row, types)), types);
        IntFunction<Field> field =
                i ->
                        Field.computed("column" + (i + 1), Rels.column(rel, i))
                                .withCollation(binding.collations.ofAll(columns.get(i)));
        return new BoundQuery(rel, Lists.generate(types.size(), field));
    }

    private List<RexNode> convertedRow(List<RexNode> row, List<SqlType> types) {
        return Lists.generate(
                row.size(), i -> binding.coercions.toCommon(row.get(i), types.get(i), "VALUES"));
    }

    static void checkRowLengths(Query.Values values) {
        for (List<Expression> row : values.rows()) {
            if (row.size() != values.rows().getFirst().size()) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "VALUES lists must all be the same length")
                        .at(row.getFirst().position());
            }
        }
    }

    /// A chain of UNION ALL may be thousands long, so it is walked in a loop and becomes one node.
    private BoundQuery combine(Query.SetOperation last) {
        List<Query.SetOperation> chain = new ArrayList<>(List.of(last));
        while (chain.getLast().left().body() instanceof Query.SetOperation earlier
                && earlier.all()
                && earlier.kind() == Query.SetOperation.Kind.UNION
                && chain.getLast().left().equals(Query.of(earlier))) {
            chain.add(earlier);
        }
        BoundQuery rows = bindLoosely(chain.getLast().left());
        for (Query.SetOperation operation : chain.reversed()) {
            rows = combine(rows, operation);
        }
        return rows;
    }

    private BoundQuery combine(BoundQuery left, Query.SetOperation operation) {
        BoundQuery right = bindLoosely(operation.right());
        List<RelNode> sides = unify(left, right, operation);
        if (operation.kind() != Query.SetOperation.Kind.UNION && operation.all()) {
            sides.forEach(side -> binding.sidesWithoutRecursion().put(side, operation.kind()));
        } else if (operation.kind() == Query.SetOperation.Kind.EXCEPT) {
            binding.sidesWithoutRecursion().put(sides.getLast(), operation.kind());
        }
        RelNode rel =
                operation.kind() != Query.SetOperation.Kind.UNION
                        ? countCopies(sides, operation)
                        : operation.all()
                                ? Rels.unionAll(sides)
                                : Rels.distinct(Rels.unionAll(sides));
        return BoundQuery.of(
                rel,
                Lists.generate(
                        left.fields().size(),
                        i -> combined(left.fields().get(i), right.fields().get(i))));
    }

    private static Field combined(Field left, Field right) {
        return Field.computed(left.name(), left.value())
                .withCollation(Collation.combine(left.collation(), right.collation()));
    }

    /// Both sides of a set operation, with the same types.
    List<RelNode> unify(BoundQuery left, BoundQuery right, Query.SetOperation operation) {
        String name = operation.kind().name();
        if (left.fields().size() != right.fields().size()) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "each %s query must have the same number of columns",
                            name)
                    .at(
                            right.fields().isEmpty()
                                    ? 0
                                    : binding.positionOf(right.definitions().getFirst()));
        }
        List<SqlType> types =
                Lists.generate(
                        left.fields().size(),
                        i -> {
                            List<RexNode> sides =
                                    List.of(left.definitions().get(i), right.definitions().get(i));
                            return binding.coercions.commonType(sides, name);
                        });
        boolean compares = !operation.all() || operation.kind() != Query.SetOperation.Kind.UNION;
        return Lists.map(
                List.of(left, right),
                side ->
                        side.convert((i, value) -> convertedValue(i, value, name, types, compares))
                                .rel());
    }

    private RexNode convertedValue(
            int i, RexNode value, String name, List<SqlType> types, boolean compares) {
        RexNode converted = binding.coercions.toCommon(value, types.get(i), name);
        return compares ? binding.coercions.groupKey(converted) : converted;
    }

    /// INTERSECT and EXCEPT: counts each row on both sides, then gives it as often as is due.
    private static RelNode countCopies(List<RelNode> sides, Query.SetOperation operation) {
        int width = Rels.width(sides.getFirst());
        RelNode left = Rels.extend(sides.get(0), List.of(Rex.int4(1), Rex.int4(0)));
        RelNode right = Rels.extend(sides.get(1), List.of(Rex.int4(0), Rex.int4(1)));
        RelNode tagged = Rels.unionAll(List.of(left, right));
        RelNode counted =
                new AggregateRel(
                        tagged,
                        Lists.range(0, width),
                        Lists.generate(2, side -> countOfSide(side, width)));
        RexNode onLeft = Rels.column(counted, width);
        RexNode onRight = Rels.column(counted, width + 1);
        RexNode copies =
                operation.kind() == Query.SetOperation.Kind.INTERSECT
                        ? Rex.ifElse(Rex.compare(Comparison.LESS, onLeft, onRight), onLeft, onRight)
                        : operation.all()
                                ? Rex.invoke("-(int8,int8)", onLeft, onRight)
                                : Rex.nullUnless(Rex.equal(onRight, Rex.int8(0)), onLeft);
        return Rels.trim(
                operation.all()
                        ? repeated(counted, copies)
                        : Rels.filter(
                                counted, Rex.compare(Comparison.GREATER, copies, Rex.int8(0))),
                width);
    }

    private static UnnestRel repeated(RelNode counted, RexNode copies) {
        return new UnnestRel(
                counted,
                List.of(Rex.invoke("generate_series(int8,int8)", Rex.int8(1), copies)),
                List.of(List.of(SqlType.INT8)),
                false);
    }

    private static AggregateCall countOfSide(int side, int width) {
        return AggregateCall.of(AggregateCall.SUM, List.of(width + side), SqlType.INT8);
    }
}
