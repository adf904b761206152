package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Binds the calls that stand in FROM.
record TableFunctions(BindContext binding) {

    FromBinder.Source bind(FromItem.Functions item, Scope outside) {
        ExpressionBinder expressions =
                new ExpressionBinder(
                        binding,
                        outside.lateral(true),
                        Clause.of(
                                "functions in FROM",
                                Clause.Feature.SUBQUERIES,
                                Clause.Feature.SETS));
        if (item.calls().size() == 1
                && !item.ordinality()
                && item.alias() != null
                && !item.alias().types().isEmpty()
                && item.calls().getFirst() instanceof Expression.Call call
                && CallBinder.takesColumnDefinitions(call)) {
            FromItem.Alias alias = item.alias();
            List<SqlType> types = Lists.map(alias.types(), binding.names()::type);
            List<Column> columns =
                    Lists.generate(
                            types.size(), i -> Column.of(0, alias.columns().get(i), types.get(i)));
            return FromBinder.derived(
                    jsonRecords(new CallBinder(expressions).plain(call), columns),
                    alias.name(),
                    null,
                    RangeVariable.Derived.OTHER,
                    outside);
        }

        List<Expression> written =
                item.calls().stream().flatMap(TableFunctions::splitUnnest).toList();
        List<RexNode> bound = Lists.map(written, call -> bindCall(call, expressions));
        if (bound.size() == 1 && Lists.any(bound, RexTrees::isRoutineCall)) {
            return new RoutineRows(binding, item, outside)
                    .bind(bound.getFirst(), ColumnNames.of(written.getFirst()));
        }
        List<RexNode> calls = Lists.map(bound, call -> asRows(withoutCheckOfSet(call)));
        if (calls.stream()
                .anyMatch(
                        call ->
                                RexTrees.containsAny(
                                        RexTrees.operands(call), RexTrees::returnsSet))) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "set-returning functions must appear at top level of FROM")
                    .at(written.getFirst().position());
        }
        RelNode unit = Rels.unit(binding.cluster);
        List<RexNode> sets = Lists.filter(calls, RexTrees::returnsSet);
        RelNode rel =
                sets.isEmpty()
                        ? Rels.project(unit, List.of(Rex.int8(1)))
                        : new UnnestRel(
                                unit,
                                sets,
                                Lists.map(sets, call -> Projection.columnsOf(call)),
                                true);
        RexNode ordinal = Rels.lastColumn(rel);
        List<Field> fields = new ArrayList<>();
        int next = 0;
        for (int i = 0; i < calls.size(); i++) {
            RexNode call = calls.get(i);
            FunctionDefinition function = RexTrees.function(call);
            List<FunctionDefinition.Parameter> declared =
                    function == null ? List.of() : function.resultColumns();
            if (RexTrees.returnsSet(call) && !declared.isEmpty()) {
                for (FunctionDefinition.Parameter column : declared) {
                    fields.add(Field.computed(column.name(), Rels.column(rel, next++)));
                }
                continue;
            }
            String name =
                    calls.size() == 1 && item.alias() != null
                            ? item.alias().name()
                            : RoutineRows.columnName(
                                    RoutineCall.of(call, binding.context.catalog()),
                                    ColumnNames.of(written.get(i)));
            RexNode value =
                    RexTrees.returnsSet(call)
                            ? Rels.column(rel, next++)
                            : sets.isEmpty()
                                    ? call
                                    : Rex.nullUnless(Rex.equal(ordinal, Rex.int8(1)), call);
            if (DomainValues.isCheck(bound.get(i)) && RexTrees.returnsSet(call)) {
                value = binding.domains.checked(value, Rex.type(value));
            }
            CompositeType row = CompositeType.fieldsOf(Rex.type(value));
            if (row == null) {
                Field whole = Field.computed(name, value);
                fields.add(whole.withCollation(binding.collations.of(bound.get(i))));
            } else {
                fields.addAll(fieldsOf(value, row, expressions));
            }
        }
        if (item.ordinality()) {
            fields.add(Field.computed("ordinality", ordinal));
        }
        return FromBinder.derived(
                BoundQuery.projecting(rel, fields),
                ColumnNames.of(written.getFirst()),
                item.alias(),
                fields.size() == 1 && CompositeType.fieldsOf(Rex.type(calls.getFirst())) == null
                        ? RangeVariable.Derived.SCALAR_FUNCTION
                        : RangeVariable.Derived.OTHER,
                outside);
    }

    /// A user's function is not inlined yet, since its rows may be.
    private RexNode bindCall(Expression call, ExpressionBinder expressions) {
        RexNode value =
                call instanceof Expression.Call named && binding.trace() == null
                        ? new CallBinder(expressions).bind(named)
                        : expressions.bind(call);
        binding.collations.derive(call, value);
        return binding.coercions.known(value);
    }

    /// A user's function is called once, however many of its fields are read.
    private RexNode asRows(RexNode node) {
        RoutineCall call = RoutineCall.of(node, binding.context.catalog());
        if (call != null && call.result().equals(SqlType.RECORD)) {
            throw RoutineRows.needsColumns();
        }
        return call == null ? node : call.toRex(true);
    }

    /// In FROM, `unnest(a, b)` is two calls side by side.
    private static Stream<Expression> splitUnnest(Expression expression) {
        return expression instanceof Expression.Call call
                        && call.name().name().equals("unnest")
                        && call.arguments().size() > 1
                ? call.arguments().stream()
                        .map(array -> Expression.Call.of("unnest", List.of(array), call.position()))
                : Stream.of(expression);
    }

    /// A set is checked row by row, once it has been expanded.
    private static RexNode withoutCheckOfSet(RexNode call) {
        return DomainValues.isCheck(call) && RexTrees.returnsSet(RexTrees.operand(call, 0))
                ? RexTrees.operand(call, 0)
                : call;
    }

    private List<Field> fieldsOf(RexNode row, CompositeType type, ExpressionBinder expressions) {
        binding.noteAttributes(type);
        return new ContainerBinder(expressions).fields(row, 0);
    }

    /// The fields of JSON objects, as columns.
    private BoundQuery jsonRecords(RexNode objects, List<Column> columns) {
        RelNode rel =
                new UnnestRel(
                        Rels.unit(binding.cluster),
                        List.of(objects),
                        List.of(Projection.columnsOf(objects)),
                        true);
        return BoundQuery.projecting(
                rel, Lists.map(columns, column -> jsonField(Rels.column(rel, 0), column)));
    }

    private Field jsonField(RexNode object, Column column) {
        RexNode value =
                Rex.invoke(
                        Functions.bySignature(
                                "json_field_as(" + Rex.type(object).internalName() + ",text)"),
                        List.of(object, Rex.text(column.name())),
                        column.type());
        return Field.computed(column.name(), binding.domains.checked(value, column.type()));
    }
}
