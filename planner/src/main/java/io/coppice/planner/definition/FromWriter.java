package io.coppice.planner.definition;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Term;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.bind.Field;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/// Writes a FROM clause into a definition.
record FromWriter(DefinitionBuilder out) {
    void write(List<FromItem> items) {
        write(" FROM ", items);
    }

    void write(String keyword, List<FromItem> items) {
        for (int i = 0; i < items.size(); i++) {
            if (i == 0) {
                out.clause(keyword, 2);
            } else {
                out.words(",");
                out.clause("", DefinitionBuilder.HALF_STEP);
            }
            item(items.get(i));
        }
    }

    void item(FromItem item) {
        ExpressionWriter expressions = new ExpressionWriter(out);
        switch (item) {
            case FromItem.Table table -> {
                table(table);
                alias(item);
            }
            case FromItem.Sample sample -> {
                table(sample.table());
                alias(item);
                out.words(" TABLESAMPLE bernoulli (");
                expressions.write(sample.percent());
                if (sample.seed() != null) {
                    out.words(") REPEATABLE (");
                    expressions.write(sample.seed());
                }
                out.words(")");
            }
            case FromItem.Subquery query when !query.spelling().isEmpty() -> {
                expressions.spelling(query.spelling());
                alias(item);
            }
            case FromItem.Subquery query -> {
                out.words(query.lateral() ? "LATERAL (" : "(");
                new QueryWriter(out, List.of(), true).write(query.query());
                out.words(")");
                alias(item);
            }
            case FromItem.Functions functions -> functions(functions);
            case FromItem.Join join when join.alias() != null -> {
                if (out.ranges.isReadWhole(join)) {
                    asQuery(join);
                } else {
                    out.enclosed(true, true, true, () -> join(join));
                }
                alias(item);
            }
            case FromItem.Join join -> out.enclosed(true, false, false, () -> join(join));
        }
    }

    void table(FromItem.Table table) {
        out.words(table.only() ? "ONLY " : "");
        switch (out.trace.relations.get(table.name())) {
            case NameResolver.Stored stored -> out.relation(stored.oid());
            case NameResolver.Supplied(var system) ->
                    out.words(system.source().replaceFirst("^pg_catalog\\.", ""), system.source());
            case null -> out.name(table.name().name());
        }
    }

    private void alias(FromItem item) {
        out.add(new Term.RangeAlias(out.ranges.numberOf(item)));
    }

    private void functions(FromItem.Functions item) {
        boolean lateral = item.calls().stream().anyMatch(this::readsOuterValues);
        out.words(lateral ? "LATERAL " : "");
        List<Expression> calls = item.calls().stream().flatMap(FromWriter::unnestedApart).toList();
        if (calls.size() == 1) {
            call(calls.getFirst());
        } else if (calls.stream().allMatch(this::isUnnest)) {
            new ExpressionWriter(out)
                    .arguments(
                            "UNNEST(",
                            Lists.map(
                                    calls, call -> ((Expression.Call) call).arguments().getFirst()),
                            ")");
        } else {
            out.words("ROWS FROM(");
            out.list(calls, ", ", this::call);
            out.words(")");
        }
        out.words(item.ordinality() ? " WITH ORDINALITY" : "");
        FromItem.Alias alias = item.alias();
        if (alias == null || alias.types().isEmpty()) {
            alias(item);
            return;
        }
        out.words(" ");
        out.add(new Term.RangeRef(out.ranges.numberOf(item)));
        out.words("(");
        out.list(
                Lists.range(0, alias.types().size()),
                ", ",
                i -> {
                    out.name(alias.columns().get(i));
                    out.words(" ");
                    out.type(out.names.type(alias.types().get(i)));
                });
        out.words(")");
    }

    private boolean isUnnest(Expression call) {
        return call instanceof Expression.Call named
                && named.name().name().equals("unnest")
                && named.arguments().size() == 1
                && !out.trace.routines.containsKey(named.name());
    }

    private static Stream<Expression> unnestedApart(Expression call) {
        return call instanceof Expression.Call named
                        && named.name().name().equals("unnest")
                        && named.arguments().size() > 1
                ? named.arguments().stream()
                        .map(
                                array ->
                                        Expression.Call.of(
                                                "unnest", List.of(array), named.position()))
                : Stream.of(call);
    }

    private boolean readsOuterValues(Expression call) {
        return call instanceof Expression.Call named
                && named.arguments().stream().anyMatch(this::readsOuterValue);
    }

    /// Only what looks like a call may stand in FROM.
    private void call(Expression call) {
        boolean plain =
                call instanceof Expression.Keyword
                        || call instanceof Expression.Choice
                        || (call instanceof Expression.Call named
                                && !out.trace.casts.containsKey(named.name()));
        out.words(plain ? "" : "COALESCE(");
        new ExpressionWriter(out).write(call);
        out.words(plain ? "" : ")");
    }

    private boolean readsOuterValue(Expression argument) {
        RexNode value = out.trace.values.get(argument);
        return value != null && RexTrees.has(value, CallKind.Outer.class);
    }

    private void asQuery(FromItem.Join join) {
        out.ranges.enterJoin(join);
        out.words("LATERAL ( SELECT ");
        out.list(
                requireNonNull(out.trace.joined.get(join)),
                ", ",
                column -> new ExpressionWriter(out).column(column, List.of()));
        out.clause(" FROM ", 2);
        join(join);
        out.words(")");
        out.ranges.leaveQuery();
    }

    private void join(FromItem.Join join) {
        List<List<Field>> pairs = out.trace.joinColumns.getOrDefault(join.condition(), List.of());
        boolean unconditional =
                pairs.isEmpty() && !(join.condition() instanceof FromItem.Condition.On);
        boolean inner = join.kind() == FromItem.Join.Kind.INNER;
        item(join.left());
        out.clause(
                !inner ? " " + join.kind() + " JOIN " : unconditional ? " CROSS JOIN " : " JOIN ",
                DefinitionBuilder.HALF_STEP);
        boolean nested = join.right() instanceof FromItem.Join right && right.alias() == null;
        out.enclosed(false, nested, nested, () -> item(join.right()));
        if (join.condition() instanceof FromItem.Condition.On(var condition)) {
            out.words(" ON ");
            out.enclosed(true, false, false, () -> new ExpressionWriter(out).write(condition));
        } else if (!pairs.isEmpty()) {
            out.words(" USING (");
            out.names(Lists.map(pairs, pair -> pair.getFirst().name()));
            out.words(")");
            out.ranges
                    .usingAliasOf(join)
                    .ifPresent(
                            alias -> {
                                out.words(" AS ");
                                out.add(new Term.RangeRef(alias));
                            });
        } else if (!inner) {
            out.words(" ON TRUE");
        }
    }
}
