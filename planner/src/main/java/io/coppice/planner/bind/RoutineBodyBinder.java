package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds one statement of a function's body.
record RoutineBodyBinder(BindContext binding, RoutineInstance instance) {
    BoundQuery bind(Plannable statement, Scope outside) {
        return new WriteBinder(
                        binding, new WithBinder(binding).bind(statement.with(), outside, true))
                .bind(statement);
    }

    /// Binds the last statement, whose one column is then the function's result.
    BoundQuery result(Plannable statement, Scope outside) {
        boolean limits = !instance.routine().returnsSet() && binding.trace() == null;
        BoundQuery rows =
                bind(
                        limits && statement instanceof Query query ? firstRowOf(query) : statement,
                        outside);
        if (rows.fields().isEmpty() && !(statement instanceof Query)) {
            throw instance.noResult();
        }
        RexNode value = binding.untraced(() -> valueOf(Field.values(rows.fields())));
        return BoundQuery.projecting(
                rows.rel(), List.of(Field.computed(instance.routine().name(), value)));
    }

    private static Query firstRowOf(Query query) {
        boolean oneRow = query.body() instanceof Query.Select select && select.from().isEmpty();
        if (oneRow || !query.limit().equals(Query.Limit.NONE)) {
            return query;
        }
        Expression one = new Expression.Literal(Expression.Literal.Kind.INTEGER, "1", 0);
        return new Query(
                query.with(),
                query.body(),
                query.orderBy(),
                new Query.Limit(one, null, false),
                query.locking());
    }

    private RexNode valueOf(List<RexNode> columns) {
        SqlType result = instance.result();
        if (result.kind() != TypeKind.RECORD) {
            return scalar(columns);
        }
        CompositeType row = CompositeType.fieldsOf(result);
        boolean whole =
                columns.size() == 1 && Rex.type(columns.getFirst()).kind() == TypeKind.RECORD;
        if (row == null) {
            return Rex.relabel(whole ? columns.getFirst() : binding.anonymousRow(columns), result);
        }
        SqlError misfit =
                whole && !row.isUserDefined() ? misfit(Rex.type(columns.getFirst()), row) : null;
        if (misfit != null) {
            binding.resultMisfit = misfit;
            CompositeType given =
                    requireNonNull(CompositeType.fieldsOf(Rex.type(columns.getFirst())));
            if (given.parts().size() != row.parts().size()) {
                return Rex.raise(misfit, result);
            }
        }
        RexNode converted = whole ? convert(columns.getFirst(), result) : null;
        return converted != null
                ? converted
                : binding.coercions.require(fields(columns, row), result, "RETURN");
    }

    /// PostgreSQL hands on a whole row as it is, so FROM finds it unlike the OUT parameters or the column definitions.
    private static @Nullable SqlError misfit(SqlType type, CompositeType wanted) {
        CompositeType given = CompositeType.fieldsOf(type);
        if (given == null) {
            return null;
        }
        Supplier<SqlError> error =
                () ->
                        SqlError.of(
                                SqlState.DATATYPE_MISMATCH,
                                "function return row and query-specified return row do not match");
        if (given.parts().size() != wanted.parts().size()) {
            return error.get()
                    .detail(
                            "Returned row contains %d attributes, but query expects %d.",
                            given.parts().size(), wanted.parts().size());
        }
        for (int i = 0; i < given.parts().size(); i++) {
            SqlType from = given.parts().get(i);
            SqlType to = wanted.parts().get(i);
            if (from.base().oid() != to.base().oid() && !(isText(from) && isText(to))) {
                return error.get()
                        .detail(
                                "Returned type %s at ordinal position %d, but query expects %s.",
                                from.displayName(), i + 1, to.displayName());
            }
        }
        return null;
    }

    private static boolean isText(SqlType type) {
        return TypeCategory.of(type) == TypeCategory.STRING || type.kind() == TypeKind.UNKNOWN;
    }

    private RexNode scalar(List<RexNode> columns) {
        if (columns.size() != 1) {
            throw instance.mismatch().detail("Final statement must return exactly one column.");
        }
        RexNode converted = convert(columns.getFirst(), instance.result());
        if (converted == null) {
            throw instance.mismatch()
                    .detail(
                            "Actual return type is %s.",
                            Rex.type(columns.getFirst()).displayName());
        }
        return converted;
    }

    private RexNode fields(List<RexNode> columns, CompositeType row) {
        List<RexNode> fields = new ArrayList<>();
        for (RexNode column : columns) {
            if (fields.size() == row.parts().size()) {
                throw instance.mismatch().detail("Final statement returns too many columns.");
            }
            SqlType wanted = row.parts().get(fields.size());
            RexNode converted = convert(column, wanted);
            if (converted == null) {
                throw instance.mismatch()
                        .detail(
                                "Final statement returns %s instead of %s at column %d.",
                                Rex.type(column).displayName(),
                                wanted.displayName(),
                                fields.size() + 1);
            }
            fields.add(converted);
        }
        if (fields.size() < row.parts().size()) {
            throw instance.mismatch().detail("Final statement returns too few columns.");
        }
        return RowValues.of(row, fields);
    }

    private @Nullable RexNode convert(RexNode value, SqlType type) {
        return binding.coercions.tryConvert(value, type, CastContext.ASSIGNMENT);
    }
}
