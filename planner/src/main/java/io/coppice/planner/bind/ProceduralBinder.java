package io.coppice.planner.bind;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Query;
import io.coppice.sql.parser.Parser;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds a statement or an expression of PL/pgSQL.
record ProceduralBinder(BindContext binding, ProceduralStatement statement) {
    static final String THROUGH_TEXT = "stable_text_cast(any)";

    BoundQuery bind() {
        SqlType target = statement.target();
        boolean ofPart = !statement.sql().path().isEmpty();
        BoundQuery rows =
                ofPart
                        ? withPartReplaced()
                        : Binder.bindWhole(binding, (Plannable) statement.sql().statement());
        if (target == null) {
            return rows;
        }
        if (rows.fields().size() != 1) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "query returned %d columns", rows.fields().size());
        }
        RexNode value = convert(binding, rows.fields().getFirst().value(), target);
        return BoundQuery.projecting(rows.rel(), List.of(Field.computed("value", value)));
    }

    private BoundQuery withPartReplaced() {
        Procedural.Sql sql = statement.sql();
        ExpressionBinder expressions =
                new ExpressionBinder(binding, Scope.EMPTY, Clause.plain("assignment"));
        Query.Select select = (Query.Select) ((Query) sql.statement()).body();
        Name variable = new Name(sql.variables().getLast().variable().name(), 0);
        RexNode before = expressions.bind(new Expression.Parameter(sql.variables().size(), 0));
        RexNode value = expressions.bind(select.items().getFirst().expression());
        SqlType part = Rex.type(before);
        for (ColumnTarget.Step step : sql.path()) {
            part = part == null ? null : typeOfPart(part, step);
        }
        if (part != null) {
            value = convert(binding, value, part);
        }
        RexNode changed =
                new PartBinder(expressions)
                        .assign(before, new ColumnTarget(variable, sql.path()), value);
        return BoundQuery.projecting(
                Binder.bindWhole(binding, Parser.query("SELECT")).rel(),
                List.of(Field.computed(variable.text(), changed)));
    }

    /// Null if it is no part of an array or a row.
    private static @Nullable SqlType typeOfPart(SqlType whole, ColumnTarget.Step step) {
        SqlType element = whole.base().element();
        CompositeType row = CompositeType.fieldsOf(whole);
        return switch (step) {
            case ColumnTarget.Subscripts _ -> element;
            case ColumnTarget.Slices _ -> element == null ? null : whole.base();
            case ColumnTarget.Attribute(var field) ->
                    row != null && row.names().contains(field.text())
                            ? row.parts().get(row.names().indexOf(field.text()))
                            : null;
        };
    }

    /// Where an assignment would have no cast, the value goes through its text.
    static RexNode convert(BindContext binding, RexNode value, SqlType target) {
        Coercions coercions = binding.coercions;
        RexNode converted = coercions.tryConvert(value, target, CastContext.ASSIGNMENT);
        if (converted != null) {
            return converted;
        }
        SqlType plain = target.base().withoutModifier();
        RexNode typed = Rex.invoke(Functions.bySignature(THROUGH_TEXT), List.of(value), plain);
        return coercions.require(binding.domains.checked(typed, plain), target, "assignment");
    }
}
