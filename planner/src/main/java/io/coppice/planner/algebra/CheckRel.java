package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Fails on the first row that breaks a rule. Nothing is moved across it.
public final class CheckRel extends CoppiceRel {
    public final List<PlanNode.Check.Rule> rules;
    public final List<Integer> shownColumns;

    public CheckRel(RelNode input, List<PlanNode.Check.Rule> rules, List<Integer> shownColumns) {
        super(input);
        this.rules = rules;
        this.shownColumns = shownColumns;
    }

    /// One without rules, which keeps what is computed above it from the rows that a view or a policy hides.
    public static CheckRel barrier(RelNode input) {
        return new CheckRel(input, List.of(), List.of());
    }

    public static boolean isBarrier(RelNode node) {
        return node instanceof CheckRel check && check.rules.isEmpty();
    }

    @Override
    List<SqlType> types() {
        return Rels.types(input());
    }

    @Override
    List<?> terms() {
        return List.of(rules, shownColumns);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return new CheckRel(inputs.getFirst(), rules, shownColumns);
    }

    public ImmutableBitSet columnsRead() {
        ImmutableBitSet.Builder read = ImmutableBitSet.builder().addAll(shownColumns);
        rules.forEach(rule -> collect(rule.condition(), read));
        return read.build();
    }

    private static void collect(Expr expression, ImmutableBitSet.Builder read) {
        if (expression instanceof Expr.Column column) {
            read.set(column.index());
        }
        expression.children().forEach(child -> collect(child, read));
    }

    /// The same check over an input that keeps its columns elsewhere.
    public CheckRel over(RelNode input, IntUnaryOperator newIndex) {
        return new CheckRel(
                input,
                Lists.map(rules, rule -> renumbered(rule, newIndex)),
                Lists.map(shownColumns, newIndex::applyAsInt));
    }

    private static PlanNode.Check.Rule renumbered(
            PlanNode.Check.Rule rule, IntUnaryOperator newIndex) {
        return new PlanNode.Check.Rule(
                rule.condition()
                        .mapColumns(
                                column -> {
                                    int index = newIndex.applyAsInt(column.index());
                                    return new Expr.Column(index, column.type());
                                }),
                rule.violation());
    }
}
