package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Binds the queries that stand inside expressions, and ANY and ALL.
final class SubqueryBinder {
    private final ExpressionBinder outside;
    private final BindContext binding;
    private final Scope inside;

    SubqueryBinder(ExpressionBinder outside) {
        this.outside = outside;
        this.binding = outside.binding();
        this.inside = outside.scope().nested(Scope.Visibility.VISIBLE);
    }

    RexNode exists(Expression.Exists exists) {
        return call(
                CallKind.Subquery.Kind.EXISTS,
                Rels.trim(query(exists.query(), exists.position()).rel(), 0),
                SqlType.BOOL);
    }

    Field scalar(Expression.ScalarQuery scalar) {
        BoundQuery query = oneColumn(query(scalar.query(), scalar.position()), scalar.position());
        Field column = query.fields().getFirst();
        return binding.collations.note(
                Field.computed(column.name(), value(query.rel()))
                        .withCollation(column.collation()));
    }

    /// The values of a query of at most one row, as `SET (a, b) = (SELECT ...)` needs.
    List<RexNode> row(Expression.ScalarQuery scalar) {
        BoundQuery query = query(scalar.query(), scalar.position());
        RexNode row =
                value(
                        Rels.project(
                                query.rel(),
                                List.of(binding.anonymousRow(Field.values(query.fields())))));
        return Field.values(new ContainerBinder(outside).fields(row, scalar.position()));
    }

    RexNode array(Expression.ArrayQuery array) {
        BoundQuery query = oneColumn(query(array.query(), array.position()), array.position());
        RelNode rows = query.rel();
        RexNode aggregate =
                new AggregateBinder(binding)
                        .call(
                                QualifiedName.of("array_agg", array.position()),
                                Rels.columns(rows),
                                AggregateBinder.Options.PLAIN);
        SqlType type = Rex.type(aggregate);
        RelNode collected =
                new AggregateRel(
                        rows,
                        List.of(),
                        List.of(
                                ((CallKind.Aggregate) requireNonNull(RexTrees.callKind(aggregate)))
                                        .call()));
        RexNode empty = Rex.constant(type, SqlArray.of(type.elementType(), List.of()));
        return binding.collations
                .note(
                        query.fields()
                                .getFirst()
                                .withValue(Rex.coalesce(List.of(value(collected), empty), type)))
                .value();
    }

    RexNode compareRow(Expression row, String operator, Expression.ScalarQuery scalar) {
        return value(
                compared(
                        outside.fields(row),
                        operator,
                        query(scalar.query(), scalar.position()),
                        scalar.position()));
    }

    RexNode quantified(Expression.QuantifiedQuery quantified) {
        List<RexNode> left = outside.fields(quantified.left());
        return quantify(
                compared(
                        left,
                        quantified.operator(),
                        query(quantified.query(), quantified.position()),
                        quantified.position()),
                quantified.all());
    }

    RexNode quantified(Expression.QuantifiedArray quantified) {
        int position = quantified.position();
        RexNode left = outside.bind(quantified.left());
        RexNode array = outside.bind(quantified.array());
        if (Coercions.isUnknown(array)) {
            left = binding.coercions.known(left);
            array =
                    binding.coercions.adapt(
                            array, SqlType.arrayOf(Rex.type(left).withoutModifier()));
        }
        if (Rex.type(array).element() == null) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "op ANY/ALL (array) requires array on right side")
                    .at(position);
        }
        if (quantified.operator().equals(quantified.all() ? "<>" : "=")
                && !binding.userOperators.takes(
                        quantified.operator(),
                        left,
                        Rex.column(0, Rex.type(array).elementType()),
                        position)) {
            List<RexNode> pair =
                    outside.comparisons()
                            .align(
                                    Comparison.EQUAL,
                                    left,
                                    Rex.column(0, Rex.type(array).elementType()),
                                    position);
            RexNode converted =
                    binding.coercions.adapt(
                            array, SqlType.arrayOf(Rex.type(pair.get(1)).withoutModifier()));
            RexNode any = Rex.invoke(Rex.EQUALS_ANY, pair.getFirst(), converted);
            return quantified.all() ? Rex.not(any) : any;
        }
        RexNode elements = outside.calls().function("unnest", List.of(capture(array)), position);
        RelNode rows =
                new UnnestRel(
                        Rels.unit(binding.cluster),
                        List.of(elements),
                        List.of(List.of(Rex.type(elements))),
                        false);
        Field element = Field.computed("", elements).withCollation(binding.collations.of(array));
        return Rex.nullUnless(
                Rex.isNotNull(array),
                quantify(
                        compared(
                                List.of(left),
                                quantified.operator(),
                                BoundQuery.of(rows, List.of(element)),
                                position),
                        quantified.all()));
    }

    /// One column: how `left` compares with each row.
    private RelNode compared(List<RexNode> left, String operator, BoundQuery query, int position) {
        RelNode rows = query.rel();
        List<RexNode> right = Field.values(Lists.map(query.fields(), binding.collations::note));
        if (left.size() != Rels.width(rows)) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "subquery has too %s columns",
                            left.size() < Rels.width(rows) ? "many" : "few")
                    .at(position);
        }
        return Rels.project(
                rows,
                List.of(
                        outside.comparisons()
                                .rows(operator, Lists.map(left, this::capture), right, position)));
    }

    /// ALL is NOT ANY NOT.
    private RexNode quantify(RelNode comparison, boolean all) {
        return all
                ? Rex.not(
                        quantify(
                                Rels.project(
                                        comparison, List.of(Rex.not(Rels.column(comparison, 0)))),
                                false))
                : call(CallKind.Subquery.Kind.ANY, comparison, SqlType.BOOL);
    }

    /// A literal of unknown type stays in sight, to take the type of what it meets.
    private RexNode capture(RexNode value) {
        return Coercions.isUnknown(value)
                ? value
                : binding.collations.note(
                        requireNonNull(inside.enclosing()).capture(value),
                        binding.collations.of(value));
    }

    private BoundQuery query(Query query, int position) {
        outside.clause().require(Clause.Feature.SUBQUERIES, position);
        return new QueryBinder(binding, inside).bind(query);
    }

    private static BoundQuery oneColumn(BoundQuery query, int position) {
        if (query.fields().size() != 1) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "subquery must return only one column")
                    .at(position);
        }
        return query;
    }

    private RexNode value(RelNode query) {
        return call(CallKind.Subquery.Kind.SCALAR, query, Rels.types(query).getFirst());
    }

    private RexNode call(CallKind.Subquery.Kind kind, RelNode query, SqlType type) {
        return Rex.call(new CallKind.Subquery(kind, query), inside.argumentsOf(query), type);
    }
}
