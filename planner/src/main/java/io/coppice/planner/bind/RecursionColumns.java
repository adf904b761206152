package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import io.coppice.sql.ast.TypeName;
import io.coppice.sql.ast.With;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// Writes out the columns that SEARCH and CYCLE add to a recursive query.
///
///     WITH RECURSIVE r (n) AS (seed UNION ALL step) CYCLE n SET looped USING path
///
///     SELECT n, false, ARRAY[ROW(n)] FROM (seed)
///     UNION ALL
///     SELECT n, ROW(n) = ANY (path), path || ROW(n) FROM (step, with r.path, WHERE r.looped <> true)
///
/// @param names the query's own columns
record RecursionColumns(With.Item item, List<String> names) {
    /// A column's value in a first row, and in a row that follows from another.
    private record Added(String name, Expression first, Expression next) {}

    /// The same item without its clauses.
    With.Item writtenOut(Query query, Query.SetOperation union) {
        if (union.left().body() instanceof Query.SetOperation) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "with a SEARCH or CYCLE clause, the left side of the UNION must be a SELECT");
        }
        List<Added> added = added();
        List<String> addedNames = Lists.map(added, Added::name);
        List<String> all = Lists.concat(names, addedNames);
        if (Set.copyOf(all).size() < all.size()) {
            throw invalid("a column name of SEARCH or CYCLE is already used in the WITH query");
        }
        Query.SetOperation extended =
                new Query.SetOperation(
                        union.kind(),
                        union.all(),
                        over(union.left(), names, Lists.map(added, Added::first)),
                        over(
                                passingOn(addedNames, union.right()),
                                all,
                                Lists.map(added, Added::next)));
        return new With.Item(
                item.name(),
                all,
                item.materialization(),
                new Query(query.with(), extended, query.orderBy(), query.limit(), query.locking()),
                null,
                null);
    }

    private List<Added> added() {
        List<Added> added = new ArrayList<>();
        if (item.search() instanceof With.Search(boolean depthFirst, var columns, var name)) {
            requireDistinct("search", columns);
            added.add(depthFirst ? path(name, columns) : level(name, columns));
        }
        if (item.cycle() instanceof With.Cycle(var columns, var mark, var yes, var no, var path)) {
            requireDistinct("cycle", columns);
            Expression seen =
                    new Expression.QuantifiedArray(
                            row(List.of(), columns), "=", false, column(path), position());
            Expression.Literal initially =
                    new Expression.Literal(Expression.Literal.Kind.BOOLEAN, "false", position());
            added.add(new Added(mark, either(initially, yes, no), either(seen, yes, no)));
            added.add(path(path, columns));
        }
        return added;
    }

    private static void requireDistinct(String clause, List<Name> columns) {
        Set<String> seen = new HashSet<>();
        for (Name column : columns) {
            if (!seen.add(column.text())) {
                throw SqlError.of(
                                SqlState.DUPLICATE_COLUMN,
                                "%s column \"%s\" specified more than once",
                                clause,
                                column)
                        .at(column.position());
            }
        }
    }

    private Expression either(Expression condition, Expression yes, Expression no) {
        return new Expression.Case(
                null, List.of(new Expression.Case.When(condition, yes)), no, position());
    }

    private Added path(String name, List<Name> columns) {
        Expression here =
                new Expression.ArrayConstructor(List.of(row(List.of(), columns)), position());
        return new Added(
                name,
                here,
                Expression.Call.of("array_cat", List.of(column(name), here), position()));
    }

    private Added level(String name, List<Name> columns) {
        Expression deeper =
                new Expression.Operator(
                        "+",
                        new Expression.FieldSelection(column(name), "f1", position()),
                        bigint("1"),
                        position());
        return new Added(name, row(List.of(bigint("0")), columns), row(List.of(deeper), columns));
    }

    private Expression bigint(String digits) {
        return new Expression.Cast(
                Expression.Literal.string(digits, position()),
                TypeName.of("int8", position()),
                position());
    }

    private Expression row(List<Expression> first, List<Name> columns) {
        for (Name column : columns) {
            if (!names.contains(column.text())) {
                throw SqlError.of(
                                SqlState.SYNTAX_ERROR,
                                "column \"%s\" not in WITH query column list",
                                column)
                        .at(column.position());
            }
        }
        return new Expression.RowConstructor(
                Lists.concat(first, Lists.map(Name.texts(columns), this::column)), position());
    }

    private Query over(Query rows, List<String> columns, List<Expression> more) {
        return Query.selecting(
                Lists.concat(Lists.map(names, this::column), more),
                new FromItem.Subquery(
                        rows, false, new FromItem.Alias("found", columns, List.of())));
    }

    /// The step, which also gives these columns of the row that it starts from, and stops at a cycle.
    private Query passingOn(List<String> columns, Query step) {
        if (!(step.body() instanceof Query.Select select)) {
            throw invalid(
                    "with a SEARCH or CYCLE clause, the right side of the UNION must be a SELECT");
        }
        String alias =
                select.from().stream()
                        .flatMap(this::aliases)
                        .findFirst()
                        .orElseThrow(this::nestedReference);
        Function<String, Expression> previous =
                name -> new Expression.ColumnRef(List.of(alias, name), position());
        List<Expression> conditions = new ArrayList<>(Stream.ofNullable(select.where()).toList());
        if (item.cycle() != null) {
            conditions.add(
                    new Expression.Operator(
                            "<>",
                            previous.apply(item.cycle().mark()),
                            item.cycle().yes(),
                            position()));
        }
        return new Query(
                step.with(),
                new Query.Select(
                        select.distinct(),
                        select.distinctOn(),
                        Lists.concat(
                                select.items(),
                                Lists.map(
                                        columns,
                                        name -> new SelectItem(previous.apply(name), null))),
                        select.from(),
                        new Expression.And(conditions, position()),
                        select.groupBy(),
                        select.having(),
                        select.windows()),
                step.orderBy(),
                step.limit(),
                step.locking());
    }

    private SqlError nestedReference() {
        return SqlError.unsupported(
                        "SEARCH or CYCLE with a recursive reference below the top level of its SELECT")
                .at(position());
    }

    private Stream<String> aliases(FromItem from) {
        return switch (from) {
            case FromItem.Table table
                    when table.name().schema() == null
                            && table.name().name().equals(item.name().text()) ->
                    Stream.of(WriteBinder.nameOf(table));
            case FromItem.Join join -> Stream.concat(aliases(join.left()), aliases(join.right()));
            default -> Stream.empty();
        };
    }

    private Expression column(String name) {
        return new Expression.ColumnRef(List.of(name), position());
    }

    private int position() {
        return item.name().position();
    }

    private SqlError invalid(String message) {
        return SqlError.of(SqlState.SYNTAX_ERROR, "%s", message).at(position());
    }
}
