package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.With;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Many executions of a one-row INSERT, written as one statement over arrays of their arguments.
///
///     INSERT INTO t VALUES (DEFAULT, $1, lower($2)) RETURNING id
///     =>  INSERT INTO t (b, c) SELECT p1, lower(p2)
///         FROM ROWS FROM (unnest($3), unnest($4)) batch (p1, p2) RETURNING id
///
/// The statement's own parameters stay, for ON CONFLICT and RETURNING, which cannot read the arrays.
///
/// @param skipsRows whether an execution may affect no row. The statement then always has RETURNING
record ArrayInsert(Sourced<Plannable.Insert> statement, Arguments arguments, boolean skipsRows) {
    private static final List<SelectItem> NOTHING =
            List.of(
                    new SelectItem(
                            new Expression.Literal(Expression.Literal.Kind.NULL, "", 0), null));

    /// Whether a statement has the shape. Every INSERT of the extended protocol is asked this.
    static boolean suits(Prepared prepared) {
        return prepared.statement() != null
                && prepared.statement().node() instanceof Plannable.Insert insert
                && insert.with().equals(With.NONE)
                && insert.source() != null
                && insert.source().body() instanceof Query.Values values
                && values.rows().size() == 1
                && insert.source().equals(Query.of(values))
                && !prepared.parameterTypes().isEmpty()
                && !Lists.any(
                        prepared.parameterTypes(),
                        type -> type.element() != null || type.kind() == TypeKind.RECORD);
    }

    /// Null if the executions cannot be written so.
    ///
    /// @param single a statement that [#suits], and that is valid for `table`
    static @Nullable ArrayInsert of(
            Sourced<Plannable.Insert> single, Table table, List<Arguments> executions) {
        Plannable.Insert insert = single.node();
        ParameterRewriter toColumns = new ParameterRewriter(ArrayInsert::columnFor);
        List<Expression> row =
                toColumns.rewrite(
                        ((Query.Values) requireNonNull(insert.source()).body()).rows().getFirst());
        if (!toColumns.isComplete()
                || namesParts(insert.columns())
                || !clausesAgree(insert, executions)) {
            return null;
        }

        List<ColumnTarget> columns =
                insert.columns().isEmpty()
                        ? Lists.map(
                                table.columns(),
                                column -> ColumnTarget.whole(new Name(column.name(), 0)))
                        : insert.columns();
        List<Integer> given =
                Lists.filter(
                        Lists.range(0, row.size()),
                        i -> !(row.get(i) instanceof Expression.Default));
        Plannable.OnConflict clause = insert.onConflict();
        boolean skipsRows =
                clause != null && (clause.assignments().isEmpty() || clause.where() != null);
        Plannable.Insert bulk =
                new Plannable.Insert(
                        With.NONE,
                        insert.target(),
                        Lists.map(given, columns::get),
                        insert.overriding(),
                        Query.selecting(
                                Lists.map(given, row::get),
                                unnested(executions.getFirst().types().size())),
                        clause,
                        skipsRows && insert.returning().isEmpty() ? NOTHING : insert.returning());
        // No client can send this text, so it keys a plan of its own.
        return new ArrayInsert(
                new Sourced<>(bulk, "BATCH " + single.text()), withArrays(executions), skipsRows);
    }

    private static boolean namesParts(List<ColumnTarget> columns) {
        return Lists.any(columns, column -> !column.isWhole());
    }

    /// Whether ON CONFLICT and RETURNING mean the same in all the executions.
    private static boolean clausesAgree(Plannable.Insert insert, List<Arguments> executions) {
        Set<Integer> read = new HashSet<>();
        ParameterRewriter reader =
                new ParameterRewriter(
                        parameter -> {
                            read.add(parameter.number() - 1);
                            return parameter;
                        });
        insert.returning().forEach(item -> reader.rewrite(item.expression()));
        Plannable.OnConflict clause = insert.onConflict();
        if (clause != null) {
            if (Lists.any(clause.assignments(), assignment -> namesParts(assignment.columns()))) {
                return false;
            }
            clause.assignments().forEach(assignment -> reader.rewrite(assignment.value()));
            reader.rewrite(clause.keys());
            reader.rewriteIfAny(clause.keyPredicate());
            reader.rewriteIfAny(clause.where());
        }
        return reader.isComplete() && !Lists.any(read, parameter -> varies(parameter, executions));
    }

    private static boolean varies(int parameter, List<Arguments> executions) {
        SqlType type = executions.getFirst().types().get(parameter);
        List<Expr.Constant> values =
                Lists.map(
                        executions, each -> new Expr.Constant(type, each.values().get(parameter)));
        return Lists.any(values, value -> !value.equals(values.getFirst()));
    }

    private static Expression columnFor(Expression.Parameter parameter) {
        return new Expression.ColumnRef(
                List.of(columnName(parameter.number())), parameter.position());
    }

    private static String columnName(int parameterNumber) {
        return "p" + parameterNumber;
    }

    private static FromItem unnested(int parameters) {
        List<Integer> numbers = Lists.range(1, parameters + 1);
        return new FromItem.Functions(
                Lists.map(numbers, number -> unnest(parameters + number)),
                false,
                new FromItem.Alias(
                        "batch", Lists.map(numbers, ArrayInsert::columnName), List.of()));
    }

    private static Expression unnest(int parameterNumber) {
        return Expression.Call.of(
                "unnest", List.of(new Expression.Parameter(parameterNumber, 0)), 0);
    }

    /// The first execution's arguments, and then an array for each parameter.
    private static Arguments withArrays(List<Arguments> executions) {
        List<SqlType> types = executions.getFirst().types();
        List<@Nullable Object> values = new ArrayList<>(executions.getFirst().values());
        for (int parameter = 0; parameter < types.size(); parameter++) {
            List<@Nullable Object> elements = new ArrayList<>(executions.size());
            for (Arguments execution : executions) {
                elements.add(execution.values().get(parameter));
            }
            values.add(SqlArray.of(types.get(parameter), elements));
        }
        return new Arguments(Lists.concat(types, Lists.map(types, SqlType::arrayOf)), values);
    }
}
