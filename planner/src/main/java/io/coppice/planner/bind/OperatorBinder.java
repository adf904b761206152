package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.CompositeType;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rex.RexNode;

/// Binds an operator, whoever has declared it, and the predicates that stand for some: IS, BETWEEN and IN.
record OperatorBinder(ExpressionBinder binder) {

    RexNode operator(Expression.Operator operator) {
        Expression left = operator.left();
        boolean mayBeBuiltIn = !operator.name().contains(".");
        if (mayBeBuiltIn
                && left instanceof Expression.RowConstructor
                && operator.right() instanceof Expression.ScalarQuery query) {
            return new SubqueryBinder(binder).compareRow(left, operator.name(), query);
        }
        if (mayBeBuiltIn
                && left instanceof Expression.RowConstructor
                && operator.right() instanceof Expression.RowConstructor) {
            return binder.comparisons()
                    .rows(
                            operator.name(),
                            binder.fields(left),
                            binder.fields(operator.right()),
                            operator.position());
        }

        List<RexNode> operands =
                binder.bindAll(
                        left == null ? List.of(operator.right()) : List.of(left, operator.right()));
        RexNode own = binder.binding().userOperators.written(operator, operands);
        return own != null
                ? own
                : new ExtensionOperators(binder.binding())
                        .resolve(operator.name(), operands, operator.position());
    }

    private static RexNode negate(boolean negated, RexNode condition) {
        return negated ? Rex.not(condition) : condition;
    }

    RexNode test(Expression.Is test) {
        if (test.test() == Expression.Is.Test.NULL) {
            RexNode operand = binder.bind(test.operand());
            RexNode value =
                    CompositeType.fieldsOf(Rex.type(operand)) == null
                                    || RowValues.isConstructor(operand)
                            ? operand
                            : Rex.once(operand);
            List<RexNode> parts =
                    CompositeType.fieldsOf(Rex.type(value)) == null
                            ? List.of(value)
                            : Field.values(
                                    new ContainerBinder(binder).fields(value, test.position()));
            return Rex.and(
                    Lists.map(
                            parts,
                            part -> test.negated() ? Rex.isNotNull(part) : Rex.isNull(part)));
        }
        RexNode operand =
                binder.condition(
                        test.operand(), "IS " + (test.negated() ? "NOT " : "") + test.test());
        RexNode holds =
                switch (test.test()) {
                    case TRUE -> Rex.isTrue(operand);
                    case FALSE -> Rex.isTrue(Rex.not(operand));
                    case NULL, UNKNOWN -> Rex.isNull(operand);
                };
        return negate(test.negated(), holds);
    }

    RexNode distinct(Expression.IsDistinct test) {
        boolean rows =
                test.left() instanceof Expression.RowConstructor
                        && test.right() instanceof Expression.RowConstructor;
        List<RexNode> left = rows ? binder.fields(test.left()) : List.of(binder.bind(test.left()));
        List<RexNode> right =
                rows ? binder.fields(test.right()) : List.of(binder.bind(test.right()));
        Comparisons.checkWidths(left, right, test.position());
        RexNode same =
                Rex.and(
                        Lists.generate(
                                left.size(),
                                i ->
                                        binder.comparisons()
                                                .notDistinct(
                                                        left.get(i),
                                                        right.get(i),
                                                        test.position())));
        return negate(!test.negated(), same);
    }

    RexNode between(Expression.Between between) {
        List<RexNode> value = binder.fields(between.operand());
        List<RexNode> low = binder.fields(between.low());
        List<RexNode> high = binder.fields(between.high());
        if (between.negated()
                && Lists.any(
                        List.of("<", ">", "<=", ">="),
                        name ->
                                Lists.any(
                                        List.of(low, high),
                                        bound ->
                                                binder.binding()
                                                        .userOperators
                                                        .takes(
                                                                name,
                                                                value.getFirst(),
                                                                bound.getFirst(),
                                                                between.position())))) {
            throw SqlError.unsupported("a user's operator in NOT BETWEEN").at(between.position());
        }
        BiFunction<List<RexNode>, List<RexNode>, RexNode> within =
                (from, to) ->
                        Rex.and(
                                binder.comparisons().rows(">=", value, from, between.position()),
                                binder.comparisons().rows("<=", value, to, between.position()));
        RexNode holds =
                between.symmetric()
                        ? Rex.or(within.apply(low, high), within.apply(high, low))
                        : within.apply(low, high);
        return negate(between.negated(), holds);
    }

    RexNode inList(Expression.InList in) {
        if (in.operand() instanceof Expression.RowConstructor) {
            return negate(
                    in.negated(),
                    new RowListBinder(binder, binder.fields(in.operand()), in.position())
                            .in(Lists.map(in.values(), binder::fields)));
        }
        List<Expression> items =
                binder.binding().lifted == null ? in.values() : binder.binding().lifted.itemsOf(in);
        RexNode value = binder.bind(in.operand());
        return in.negated()
                ? binder.comparisons().notIn(value, binder.bindAll(items), in.position())
                : binder.comparisons().in(value, binder.bindAll(items), in.position());
    }
}
