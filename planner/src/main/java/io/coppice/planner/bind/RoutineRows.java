package io.coppice.planner.bind;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds an item of FROM that is one call of a user's function.
record RoutineRows(BindContext binding, FromItem.Functions item, Scope outside) {
    FromBinder.Source bind(RexNode bound, String functionName) {
        RoutineCall call =
                withDefinedColumns(
                        Objects.requireNonNull(RoutineCall.of(bound, binding.context.catalog())));
        if (RexTrees.containsAny(call.arguments(), RexTrees::returnsSet)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "set-returning functions must appear at top level of FROM");
        }
        FromItem.Alias alias =
                item.alias() == null
                        ? null
                        : new FromItem.Alias(
                                item.alias().name(), item.alias().columns(), List.of());
        CompositeType row = CompositeType.fieldsOf(call.result());
        String rangeName = alias == null ? functionName : alias.name();
        List<String> names =
                new ArrayList<>(row != null ? row.names() : List.of(columnName(call, rangeName)));
        RelNode inlined = item.ordinality() ? null : binding.inliner.rows(call);
        RelNode rel = inlined != null ? inlined : called(call, row);
        SqlError misfit = row == null || row.isUserDefined() ? null : misfitOf(call.instance());
        if (misfit != null) {
            RexNode hasRow = Rex.or(Lists.map(Rels.columns(rel), Rex::isNotNull));
            rel = Rels.filter(rel, Rex.ifElse(hasRow, Rex.raise(misfit, SqlType.BOOL), Rex.TRUE));
        }
        RelNode rows = rel;
        if (item.ordinality()) {
            names.add("ordinality");
        }
        if (row != null) {
            binding.noteAttributes(row);
        }
        List<Field> fields =
                Lists.generate(
                        names.size(), i -> Field.computed(names.get(i), Rels.column(rows, i)));
        for (int i = 0; i < (row == null ? 1 : row.parts().size()); i++) {
            Collation collation =
                    row == null
                            ? binding.collations.of(bound)
                            : Collation.ofField(row, i, binding.context.catalog());
            fields.set(i, fields.get(i).withCollation(collation));
        }
        RangeVariable.Derived origin =
                row == null && !item.ordinality()
                        ? RangeVariable.Derived.SCALAR_FUNCTION
                        : RangeVariable.Derived.OTHER;
        RangeVariable range = FromBinder.range(functionName, alias, fields, List.of(), origin);
        long relation = row != null && row.isUserDefined() && !item.ordinality() ? row.entry() : 0;
        return new FromBinder.Source(
                rel,
                outside.with(
                        new RangeVariable(
                                range.name(), range.columns(), range.hidden(), origin, relation)));
    }

    /// The error for a body in SQL that ends with one column, a whole row of other types than the call's.
    private @Nullable SqlError misfitOf(RoutineInstance instance) {
        try {
            List<Statement> statements = instance.statements(binding.context.catalog());
            if (statements.isEmpty()
                    || !(statements.getLast() instanceof Query last)
                    || (last.body() instanceof Query.Select select && select.items().size() != 1)
                    || binding.callers.contains(instance.routine().oid())
                    || !binding.mayBindBody()) {
                return null;
            }
            BindContext body = binding.forInlining(instance);
            var _ =
                    new RoutineBodyBinder(body, instance)
                            .result(last, Scope.EMPTY.nested(Scope.Visibility.VISIBLE));
            return body.resultMisfit;
        } catch (SqlError _) {
            return null; // The call raises it, if it is made.
        }
    }

    private RelNode called(RoutineCall call, @Nullable CompositeType row) {
        RelNode unit = Rels.unit(binding.cluster);
        RexNode value =
                call.routine().returnsSet() ? null : binding.inliner.value(call.toRex(false), true);
        RelNode rel =
                value == null || RexTrees.isRoutineCall(value)
                        ? new UnnestRel(
                                unit,
                                List.of(call.toRex(true)),
                                List.of(List.of(call.result())),
                                true)
                        : Rels.project(unit, List.of(value, Rex.int8(1)));
        List<RexNode> columns =
                row == null
                        ? List.of(Rels.column(rel, 0))
                        : RowValues.fields(Rels.column(rel, 0), row);
        return Rels.project(
                rel, item.ordinality() ? Lists.append(columns, Rels.lastColumn(rel)) : columns);
    }

    /// A lone OUT parameter names the column, if it has a name.
    static String columnName(@Nullable RoutineCall call, String otherwise) {
        List<Routine.Parameter> outputs = call == null ? List.of() : call.routine().outputs();
        return outputs.size() == 1 && !outputs.getFirst().name().isEmpty()
                ? outputs.getFirst().name()
                : otherwise;
    }

    static SqlError needsColumns() {
        return SqlError.of(
                SqlState.SYNTAX_ERROR,
                "a column definition list is required for functions returning \"record\"");
    }

    private RoutineCall withDefinedColumns(RoutineCall call) {
        FromItem.Alias alias = item.alias();
        boolean open = call.result().equals(SqlType.RECORD);
        if (alias == null || alias.types().isEmpty()) {
            if (open) {
                throw needsColumns();
            }
            return call;
        }
        if (!open) {
            String rowSource =
                    call.result().isUserDefined()
                            ? "returning a named composite type"
                            : "with OUT parameters";
            String reason =
                    call.result().kind() != TypeKind.RECORD
                            ? "only allowed for functions returning \"record\""
                            : "redundant for a function " + rowSource;
            throw SqlError.of(SqlState.SYNTAX_ERROR, "a column definition list is %s", reason);
        }
        if (item.ordinality()) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "WITH ORDINALITY cannot be used with a column definition list");
        }
        if (alias.types().size() != alias.columns().size()) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "each column of a definition list needs a type");
        }
        return new RoutineCall(
                call.routine(),
                call.arguments(),
                CompositeType.anonymous(
                        alias.columns(), Lists.map(alias.types(), binding.names()::type)),
                call.collation());
    }
}
