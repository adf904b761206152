package io.coppice.planner.definition;

import io.coppice.catalog.model.Term;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.bind.ColumnSource;
import io.coppice.planner.bind.Field;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.With;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Writes a bound query into a definition, in the form that PostgreSQL prints.
///
/// @param names those that its columns must have; none if they keep their own
/// @param namesMatter whether anything reads its columns by name
record QueryWriter(DefinitionBuilder out, List<String> names, boolean namesMatter) {
    private static final int STEP = DefinitionBuilder.STEP;

    void write(Query query) {
        int indent = out.indent();
        out.ranges.enterQuery();
        if (query.body() instanceof Query.Select select) {
            out.ranges.declare(select.from());
        }
        with(query.with());
        List<SelectOutput> outputs = List.of();
        switch (query.body()) {
            case Query.Select select -> outputs = select(select);
            case Query.Values values -> values(values);
            case Query.SetOperation operation -> combination(operation);
            case Query.Nested(var inner) -> out.enclosed(true, true, true, () -> write(inner));
        }
        order(query, outputs);
        limit(query.limit());
        query.locking().forEach(this::locking);
        out.ranges.leaveQuery();
        out.indentTo(indent);
    }

    void with(With with) {
        if (with.items().isEmpty()) {
            return;
        }
        out.indentTo(out.indent() + STEP);
        out.words(with.recursive() ? " WITH RECURSIVE " : " WITH ");
        out.list(with.items(), ", ", this::commonTable);
        out.line("", -STEP, 0, 0);
    }

    private void commonTable(With.Item item) {
        out.commonTable(item.name().text());
        if (!item.columns().isEmpty()) {
            out.words("(");
            out.names(item.columns());
            out.words(")");
        }
        out.words(
                switch (item.materialization()) {
                    case DEFAULT -> " AS (";
                    case ALWAYS -> " AS MATERIALIZED (";
                    case NEVER -> " AS NOT MATERIALIZED (";
                });
        out.line();
        new StatementWriter(out, true).write(item.body());
        out.line(")", 0, 0, 0);
        if (item.search() instanceof With.Search(boolean depthFirst, var columns, var sequence)) {
            out.words(depthFirst ? " SEARCH DEPTH FIRST BY " : " SEARCH BREADTH FIRST BY ");
            out.names(Name.texts(columns));
            out.words(" SET ");
            out.name(sequence);
        }
        if (item.cycle() != null) {
            cycle(item.cycle());
        }
    }

    private void cycle(With.Cycle cycle) {
        out.words(" CYCLE ");
        out.names(Name.texts(cycle.columns()));
        out.words(" SET ");
        out.name(cycle.mark());
        if (!(cycle.yes() instanceof Expression.Literal(var kind, var text, _)
                && kind == Expression.Literal.Kind.BOOLEAN
                && text.equals("true"))) {
            out.words(" TO ");
            expressions().write(cycle.yes());
            out.words(" DEFAULT ");
            expressions().write(cycle.no());
        }
        out.words(" USING ");
        out.name(cycle.path());
    }

    private List<SelectOutput> select(Query.Select select) {
        List<SelectOutput> outputs =
                select.items().stream()
                        .flatMap(item -> SelectOutput.of(item.expression(), out.trace).stream())
                        .toList();
        out.indentTo(out.indent() + STEP);
        out.words(select.distinct() ? " SELECT DISTINCT" : " SELECT");
        if (!select.distinctOn().isEmpty()) {
            out.words(" ON (");
            out.list(select.distinctOn(), ", ", key -> key(key, outputs, true));
            out.words(")");
        }
        for (int place = 0; place < outputs.size(); place++) {
            out.words(place == 0 ? " " : ",");
            if (place > 0) {
                out.clause("", DefinitionBuilder.HALF_STEP);
            }
            output(outputs.get(place), nameAt(place, outputs));
        }
        new FromWriter(out).write(select.from());
        condition(" WHERE ", 1, select.where());
        if (!select.groupBy().items().isEmpty()) {
            out.clause(select.groupBy().distinct() ? " GROUP BY DISTINCT " : " GROUP BY ", 1);
            out.list(select.groupBy().items(), ", ", item -> group(item, outputs, true));
        }
        condition(" HAVING ", 0, select.having());
        if (!select.windows().isEmpty()) {
            out.clause(" WINDOW ", 1);
            out.list(
                    select.windows(),
                    ", ",
                    window -> {
                        out.name(window.name().text());
                        out.words(" AS ");
                        new CallWriter(expressions()).window(window.spec());
                    });
        }
        return outputs;
    }

    private String nameAt(int place, List<SelectOutput> outputs) {
        return names.isEmpty() ? outputs.get(place).field().name() : names.get(place);
    }

    void output(SelectOutput output, String name) {
        Field column = output.column(out.trace);
        if (column != null
                && column.source() instanceof ColumnSource.Item source
                && source.place() >= 0) {
            Term.ColumnRef reference = out.ranges.column(source, List.of());
            out.add(reference);
            out.add(new Term.OutputName(reference.range(), reference.id(), name));
            return;
        }
        expressions().output(output, false);
        boolean named =
                column != null
                        && column.name().equals(name)
                        && (column.source() instanceof ColumnSource.Item
                                || (column.source() instanceof ColumnSource.Merged
                                        && out.ranges.reserve(column)));
        if (!named && (namesMatter || !name.equals("?column?"))) {
            out.words(" AS ");
            out.name(name);
        }
    }

    void condition(String keyword, int extra, @Nullable Expression condition) {
        if (condition != null) {
            out.clause(keyword, extra);
            expressions().write(condition);
        }
    }

    private void group(Query.GroupItem item, List<SelectOutput> outputs, boolean outermost) {
        switch (item) {
            case Query.GroupItem.Keys(var keys) -> {
                boolean bare = outermost && keys.size() == 1;
                out.enclosed(
                        !bare,
                        !bare,
                        !bare,
                        () -> out.list(keys, ", ", key -> key(key, outputs, false)));
            }
            case Query.GroupItem.Rollup(var units) -> groups("ROLLUP(", units, outputs, true);
            case Query.GroupItem.Cube(var units) -> groups("CUBE(", units, outputs, true);
            case Query.GroupItem.Sets(var sets) -> groups("GROUPING SETS (", sets, outputs, false);
        }
    }

    private void groups(
            String opening,
            List<? extends Query.GroupItem> items,
            List<SelectOutput> outputs,
            boolean bare) {
        out.words(opening);
        out.list(items, ", ", item -> group(item, outputs, bare));
        out.words(")");
    }

    private void order(Query query, List<SelectOutput> outputs) {
        if (!query.orderBy().isEmpty()) {
            out.clause(" ORDER BY ", 1);
            new CallWriter(expressions()).order(query.orderBy(), key -> key(key, outputs, true));
        }
    }

    /// A key that names an output is written as that output's expression, unless that would be another value.
    ///
    /// @param outputsFirst whether a bare name would mean an output rather than a column of FROM
    private void key(Expression key, List<SelectOutput> outputs, boolean outputsFirst) {
        Integer place = out.trace.ordinals.get(key);
        if (place != null && (outputs.isEmpty() || !isRepeatable(outputs.get(place)))) {
            out.words(Integer.toString(place + 1));
            return;
        }
        SelectOutput meant = place != null ? outputs.get(place) : null;
        Expression written = meant != null ? meant.written() : key;
        Field column =
                meant != null
                        ? meant.column(out.trace)
                        : out.trace.wholeRows.containsKey(key) ? null : out.trace.columns.get(key);
        RexNode castValue =
                written instanceof Expression.Cast ? out.trace.values.get(written) : null;
        Expr.Constant constant = castValue == null ? null : RexTrees.constant(castValue);
        if (column != null) {
            expressions().column(column, outputsFirst ? rivalsOf(column, outputs) : List.of());
        } else if (constant != null) {
            // Without its cast, a constant would be taken for an output's number.
            out.value(constant);
            out.words("::");
            out.type(constant.type());
        } else if (written instanceof Expression.Cast cast
                && cast.operand() instanceof Expression.ColumnRef) {
            // A cast that changes nothing must not leave a bare name, which could be an output's.
            out.enclosed(
                    true,
                    true,
                    false,
                    () -> expressions().cast(cast.operand(), out.names.type(cast.type())));
        } else {
            new CallWriter(expressions()).key(written);
        }
    }

    private List<String> rivalsOf(Field column, List<SelectOutput> outputs) {
        return Lists.range(0, outputs.size()).stream()
                .filter(place -> !outputs.get(place).field().value().equals(column.value()))
                .map(place -> nameAt(place, outputs))
                .toList();
    }

    private static boolean isRepeatable(SelectOutput output) {
        RexNode value = output.field().value();
        return !RexTrees.isVolatile(value)
                && !RexTrees.has(value, CallKind.Subquery.class)
                && RexTrees.constant(value) == null
                && !(output.written() instanceof Expression.FieldSelection
                        || output.written() instanceof Expression.RowConstructor);
    }

    private void limit(Query.Limit limit) {
        condition(" OFFSET ", 0, limit.offset());
        condition(limit.withTies() ? " FETCH FIRST (" : " LIMIT ", 0, limit.count());
        out.words(limit.withTies() ? ") ROWS WITH TIES" : "");
    }

    private void locking(Query.Locking locking) {

        out.clause(" FOR " + locking.strength().name().replace('_', ' '), 0);
        out.words(locking.tables().isEmpty() ? "" : " OF ");
        out.list(
                locking.tables(),
                ", ",
                name -> out.add(new Term.RangeRef(out.ranges.numberOf(name.text()))));
        out.words(
                locking.waiting() == Query.Locking.Wait.WAIT
                        ? ""
                        : " " + locking.waiting().name().replace('_', ' '));
    }

    private void values(Query.Values values) {
        List<String> own =
                Lists.generate(values.rows().getFirst().size(), place -> "column" + (place + 1));
        boolean renamed = namesMatter && !names.isEmpty() && !names.equals(own);
        out.indentTo(out.indent() + STEP);
        if (renamed) {
            out.words(" SELECT ");
            for (int place = 0; place < own.size(); place++) {
                if (place > 0) {
                    out.words(",");
                    out.clause("", DefinitionBuilder.HALF_STEP);
                }
                out.words(own.get(place) + " AS ");
                out.name(names.get(place));
            }
            out.clause(" FROM (", 2);
        }
        out.words(renamed ? "VALUES " : " VALUES ");
        out.list(
                values.rows(),
                ", ",
                row ->
                        out.enclosed(
                                true, true, true, () -> out.list(row, ",", expressions()::item)));
        out.words(renamed ? ") \"*VALUES*\"" : "");
    }

    /// A chain of one operator may be thousands long, so it is walked in a loop.
    private void combination(Query.SetOperation last) {
        List<Query.SetOperation> chain = new ArrayList<>(List.of(last));
        Query.SetOperation earlier = bareOperation(last.left());
        while (earlier != null && earlier.kind() == last.kind() && earlier.all() == last.all()) {
            chain.add(earlier);
            earlier = bareOperation(earlier.left());
        }
        Query first = chain.getLast().left();
        String closing = "";
        if (earlier != null) {
            out.words("(");
            out.line("", STEP, 0, 0);
            combination(earlier);
            out.indentTo(out.indent() - STEP);
            closing = ") ";
        } else {
            leaf(first);
        }
        for (Query.SetOperation operation : chain.reversed()) {
            out.line(closing + operation.kind() + (operation.all() ? " ALL " : " "), 0, 0, 0);
            closing = "";
            new QueryWriter(out, names, false).rightSide(operation.right());
        }
    }

    private void rightSide(Query side) {
        Query.SetOperation inner = bareOperation(side);
        if (inner != null) {
            out.words("(");
            out.line("", STEP, 0, 0);
            combination(inner);
            out.line(")", -STEP, 0, 0);
        } else {
            out.line();
            leaf(side);
        }
    }

    private void leaf(Query side) {
        boolean wrapped = hasClauses(side);
        out.enclosed(wrapped, wrapped, wrapped, () -> write(side));
    }

    private static Query.@Nullable SetOperation bareOperation(Query query) {
        return query.body() instanceof Query.SetOperation operation && !hasClauses(query)
                ? operation
                : null;
    }

    private static boolean hasClauses(Query query) {
        return !query.with().items().isEmpty()
                || !query.orderBy().isEmpty()
                || !query.limit().equals(Query.Limit.NONE);
    }

    private ExpressionWriter expressions() {
        return new ExpressionWriter(out);
    }
}
