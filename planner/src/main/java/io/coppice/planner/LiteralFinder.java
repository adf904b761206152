package io.coppice.planner;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.bind.Comparisons;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Expression.InList;
import io.coppice.sql.ast.Expression.Literal;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the numbers and strings of a statement that are only values, so that parameters can stand for them.
///
/// It passes over those that may be more: ordinals, subscripts, paths, the keys of ON CONFLICT, and expressions that are
/// matched with those of another clause. It does not enter a form that is not named here.
final class LiteralFinder {
    private static final int MAX_DEPTH = 100;

    /// @param list the IN list of several literals that it is in, if any
    /// @param countsRows whether it is a LIMIT or an OFFSET
    record Slot(Literal literal, @Nullable InList list, boolean countsRows) {}

    final List<Slot> slots = new ArrayList<>();

    /// The items of IN lists, with the last repeated up to a power of two, so that few lengths remain.
    final IdentityHashMap<InList, List<Expression>> paddedItems = new IdentityHashMap<>(2);

    private int depth;

    LiteralFinder(Plannable statement) {
        statement(statement);
    }

    private void statement(Plannable statement) {
        if (depth == MAX_DEPTH) {
            return;
        }
        depth++;
        statement.with().items().forEach(item -> statement(item.body()));
        switch (statement) {
            case Query query -> query(query);
            case Plannable.Insert insert -> insert(insert);
            case Plannable.Update update -> {
                assignments(update.assignments());
                update.from().forEach(this::source);
                value(update.where());
            }
            case Plannable.Delete delete -> {
                delete.using().forEach(this::source);
                value(delete.where());
            }
            case Plannable.Merge merge -> {
                source(merge.source());
                value(merge.on());
                merge.clauses().forEach(this::mergeClause);
            }
        }
        depth--;
    }

    private void insert(Plannable.Insert insert) {
        if (insert.source() != null) {
            statement(insert.source());
        }
        if (insert.onConflict() != null) {
            assignments(insert.onConflict().assignments());
            value(insert.onConflict().where());
        }
    }

    private void mergeClause(Plannable.MergeClause clause) {
        value(clause.condition());
        switch (clause.action()) {
            case Plannable.MergeAction.InsertRow row -> values(row.values());
            case Plannable.MergeAction.UpdateRow row -> assignments(row.assignments());
            case Plannable.MergeAction.DeleteRow _, Plannable.MergeAction.DoNothing _ -> {}
        }
    }

    private void assignments(List<Plannable.Assignment> assignments) {
        assignments.forEach(assignment -> value(assignment.value()));
    }

    private void query(Query query) {
        switch (query.body()) {
            case Query.Select select -> select(select, query);
            case Query.Values(var rows) -> rows.forEach(this::values);
            case Query.Nested(var inner) -> statement(inner);
            case Query.SetOperation operation -> {
                statement(operation.left());
                statement(operation.right());
            }
        }
        count(query.limit().count());
        count(query.limit().offset());
    }

    private void select(Query.Select select, Query query) {
        select.from().forEach(this::source);
        value(select.where());
        boolean matchesExpressions =
                Lists.any(query.orderBy(), item -> isComputed(item.expression()))
                        || Lists.any(select.distinctOn(), LiteralFinder::isComputed)
                        || Lists.any(select.groupBy().items(), LiteralFinder::isComputedOrSets);
        if (!matchesExpressions) {
            for (SelectItem item : select.items()) {
                value(item.expression());
            }
            value(select.having());
        }
    }

    private static boolean isComputed(Expression key) {
        return !(key instanceof Expression.ColumnRef || key instanceof Literal);
    }

    private static boolean isComputedOrSets(Query.GroupItem item) {
        return !(item instanceof Query.GroupItem.Keys(var keys))
                || Lists.any(keys, LiteralFinder::isComputed);
    }

    private void count(@Nullable Expression count) {
        if (count instanceof Literal literal && literal.kind() == Literal.Kind.INTEGER) {
            slots.add(new Slot(literal, null, true));
        }
    }

    private void source(FromItem item) {
        if (item instanceof FromItem.Subquery subquery && subquery.spelling().isEmpty()) {
            statement(subquery.query());
        } else if (item instanceof FromItem.Join join && depth < MAX_DEPTH) {
            depth++;
            source(join.left());
            source(join.right());
            if (join.condition() instanceof FromItem.Condition.On(var condition)) {
                value(condition);
            }
            depth--;
        }
    }

    private void values(List<Expression> expressions) {
        expressions.forEach(this::value);
    }

    private void value(@Nullable Expression expression) {
        if (expression == null || depth == MAX_DEPTH) {
            return;
        }
        depth++;
        switch (expression) {
            case Literal literal when isValue(literal) -> slots.add(new Slot(literal, null, false));
            case Expression.Operator operator -> operator(operator);
            case Expression.And and -> values(and.operands());
            case Expression.Or or -> values(or.operands());
            case Expression.Not not -> value(not.operand());
            case Expression.Is test -> value(test.operand());
            case Expression.IsDistinct test -> values(List.of(test.left(), test.right()));
            case Expression.Between range ->
                    values(List.of(range.operand(), range.low(), range.high()));
            case InList in -> inList(in);
            case Expression.QuantifiedArray any -> value(any.left());
            case Expression.QuantifiedQuery any -> {
                value(any.left());
                statement(any.query());
            }
            case Expression.Exists exists -> statement(exists.query());
            case Expression.ScalarQuery scalar -> statement(scalar.query());
            case Expression.ArrayQuery array -> statement(array.query());
            case Expression.Case choice -> {
                value(choice.operand());
                choice.branches().forEach(when -> values(List.of(when.condition(), when.result())));
                value(choice.otherwise());
            }
            case Expression.Choice choice -> values(choice.arguments());
            case Expression.Cast cast -> value(cast.operand());
            case Expression.ArrayConstructor array -> values(array.elements());
            case Expression.Call call when isPlain(call) -> values(call.arguments());
            default -> {}
        }
        depth--;
    }

    private static boolean isPlain(Expression.Call call) {
        // pg_typeof tells a literal from a value.
        return !call.name().name().equals("pg_typeof")
                && call.over() == null
                && call.aggregation().equals(Expression.Aggregation.NONE);
    }

    private static boolean isValue(Literal literal) {
        return literal.kind() != Literal.Kind.NULL && literal.kind() != Literal.Kind.BOOLEAN;
    }

    private void operator(Expression.Operator operator) {
        Expression left = operator.left();
        Expression right = operator.right();
        if (left instanceof Expression.RowConstructor first
                && right instanceof Expression.RowConstructor second
                && Comparisons.named(operator.name()) != null) {
            values(first.fields());
            values(second.fields());
        } else if (!(left instanceof Literal && right instanceof Literal)) {
            // `1 = 0` is a way to switch off a part of the statement.
            value(left);
            value(right);
        }
    }

    private void inList(InList in) {
        value(in.operand());
        List<Expression> items = new ArrayList<>(in.values());
        List<Literal> literals = new ArrayList<>();
        for (Expression item : items) {
            if (uncast(item) instanceof Literal literal && isValue(literal)) {
                literals.add(literal);
            }
        }
        if (items.size() == 1 || literals.size() < items.size()) {
            values(items);
            return;
        }
        while (Integer.bitCount(items.size()) > 1) {
            Literal copy = new Literal(literals.getLast().kind(), literals.getLast().text(), 0);
            literals.add(copy);
            items.add(
                    items.getLast() instanceof Expression.Cast cast
                            ? new Expression.Cast(copy, cast.type(), 0)
                            : copy);
        }
        paddedItems.put(in, items);
        literals.forEach(literal -> slots.add(new Slot(literal, in, false)));
    }

    private static Expression uncast(Expression item) {
        return item instanceof Expression.Cast cast ? cast.operand() : item;
    }
}
