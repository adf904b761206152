package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.CompositeType;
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
            List<Column> columns =
                    Lists.generate(
                            alias.types().size(),
                            i ->
                                    Column.of(
                                            0,
                                            alias.columns().get(i),
                                            binding.names().type(alias.types().get(i))));
            return FromBinder.derived(
                    jsonRecords(new CallBinder(expressions).plain(call), columns),
                    alias.name(),
                    null,
                    RangeVariable.Derived.OTHER,
                    outside);
        }
        if (item.calls().size() == 1
                && !item.ordinality()
                && item.calls().getFirst() instanceof Expression.Call call
                && call.name().name().matches("jsonb?_populate_record(set)?")) {
            return FromBinder.derived(
                    populated(call, expressions),
                    call.name().name(),
                    item.alias(),
                    RangeVariable.Derived.OTHER,
                    outside);
        }
        List<Expression> written =
                item.calls().stream().flatMap(TableFunctions::splitUnnest).toList();
        List<RexNode> calls =
                Lists.map(written, call -> binding.coercions.known(expressions.bind(call)));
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
                            : ColumnNames.of(written.get(i));
            RexNode value =
                    RexTrees.returnsSet(call)
                            ? Rels.column(rel, next++)
                            : sets.isEmpty()
                                    ? call
                                    : Rex.nullUnless(Rex.equal(ordinal, Rex.int8(1)), call);
            fields.addAll(
                    CompositeType.fieldsOf(Rex.type(value)) == null
                            ? List.of(Field.computed(name, value))
                            : new ContainerBinder(expressions).fields(value, 0));
        }
        if (item.ordinality()) {
            fields.add(Field.computed("ordinality", ordinal));
        }
        return FromBinder.derived(
                BoundQuery.projecting(rel, fields),
                ColumnNames.of(written.getFirst()),
                item.alias(),
                fields.size() == 1
                        ? RangeVariable.Derived.SCALAR_FUNCTION
                        : RangeVariable.Derived.OTHER,
                outside);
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

    /// `json_populate_record(NULL::t, json)` is `json_to_record` with the columns of a table.
    private BoundQuery populated(Expression.Call call, ExpressionBinder expressions) {
        if (call.arguments().size() != 2
                || !(call.arguments().getFirst()
                        instanceof Expression.Cast(Expression.Literal literal, var type, _))
                || literal.kind() != Expression.Literal.Kind.NULL
                || !(binding.relation(type.name()) instanceof NameResolver.Stored(Table table))) {
            throw SqlError.unsupported("%s of anything but NULL cast to a table", call.name())
                    .at(call.position());
        }
        binding.noteRelation(table.oid());
        return jsonRecords(
                expressions
                        .calls()
                        .function(
                                call.name().name().replace("populate", "to"),
                                List.of(expressions.bind(call.arguments().getLast())),
                                call.position()),
                table.columns());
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
                rel,
                Lists.map(
                        columns,
                        column ->
                                Field.computed(
                                        column.name(),
                                        Rex.invoke(
                                                Functions.bySignature("json_field_as(jsonb,text)"),
                                                List.of(
                                                        Rels.column(rel, 0),
                                                        Rex.text(column.name())),
                                                column.type()))));
    }
}
