package io.coppice.coordinator.procedural;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.ProceduralStatement;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Query;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Makes what a call returns of the type that its caller expects.
///
/// @param outputs the slots of the OUT parameters
record Results(
        CallFrame frame, SqlType type, List<Integer> outputs, Consumer<@Nullable Object> caller) {

    /// Gives the value of an expression or, without one, that of the OUT parameters.
    void give(@Nullable Sql expression) {
        if (expression == null) {
            caller.accept(ofOutputs());
        } else if (takesRows()) {
            giveComposite(frame.evaluate(expression, null));
        } else {
            caller.accept(frame.evaluate(expression, type).boxed());
        }
    }

    /// RETURN NEXT, which takes a row variable that is null for a row of nulls.
    void giveNext(@Nullable Sql expression) {
        if (expression != null && takesRows() && isVariable(expression)) {
            Procedural.Variable variable = expression.variables().getFirst().variable();
            Value value = frame.get(variable.slot());
            if (value.type().equals(SqlType.RECORD)) {
                throw ProceduralStatement.unassigned(variable.name());
            }
            if (value.type() instanceof CompositeType row && !value.isRow()) {
                giveComposite(Value.emptyRow(row));
                return;
            }
        }
        give(expression);
    }

    private static boolean isVariable(Sql expression) {
        return !expression.variables().isEmpty()
                && expression.statement() instanceof Query query
                && query.body() instanceof Query.Select select
                && select.from().isEmpty()
                && select.items().size() == 1
                && select.items().getFirst().expression()
                        instanceof Expression.ColumnRef(var names, _)
                && names.size() == 1;
    }

    private @Nullable Object ofOutputs() {
        List<@Nullable Object> values = CallFrame.boxed(Lists.map(outputs, frame::get));
        return switch (values.size()) {
            case 0 -> Bytes.EMPTY;
            case 1 -> values.getFirst();
            default -> requireNonNull(CompositeType.fieldsOf(type)).row(values);
        };
    }

    private void giveComposite(Value value) {
        if (value.boxed() != null && !value.isRow()) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "cannot return non-composite value from function returning composite type");
        }
        if (value.isRow()) {
            requireFit(
                    value.type().base().parts(),
                    "returned record type does not match expected record type");
        }
        caller.accept(frame.convert(value, type).boxed());
    }

    /// Fails unless rows of these columns can be given with [#giveRow].
    void requireColumns(List<SqlType> columns) {
        requireFit(columns, "structure of query does not match function result type");
    }

    void giveRow(Value row) {
        caller.accept(frame.convert(takesRows() ? row : row.fields().getFirst(), type).boxed());
    }

    private boolean takesRows() {
        return type.base().kind() == TypeKind.RECORD;
    }

    private void requireFit(List<SqlType> given, String complaint) {
        if (type.equals(SqlType.RECORD)) {
            return;
        }
        List<SqlType> wanted = takesRows() ? type.base().parts() : List.of(type);
        if (given.size() != wanted.size()) {
            throw SqlError.of(SqlState.DATATYPE_MISMATCH, "%s", complaint)
                    .detail(
                            "Number of returned columns (%d) does not match expected column count (%d).",
                            given.size(), wanted.size());
        }
        for (int i = 0; i < given.size(); i++) {
            if (given.get(i).oid() != wanted.get(i).oid()) {
                throw SqlError.of(SqlState.DATATYPE_MISMATCH, "%s", complaint)
                        .detail(
                                "Returned type %s does not match expected type %s in column %d.",
                                given.get(i).displayName(), wanted.get(i).displayName(), i + 1);
            }
        }
    }
}
