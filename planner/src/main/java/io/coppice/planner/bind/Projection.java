package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WindowRel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Expressions over an input, from which the calls that need a node of their own are taken out.
record Projection(RelNode input, List<RexNode> expressions) {
    RelNode toRel() {
        return Rels.project(input, expressions);
    }

    /// Computes the window functions, with one node for each window.
    Projection withWindowsComputed() {
        List<RexNode> calls = RexTrees.find(expressions, RexTrees::isWindowed);
        if (calls.isEmpty()) {
            return this;
        }
        record Window(List<Integer> partition, List<SortKey> order) {}
        List<RexNode> columns = Rels.columns(input);
        Map<Window, Map<RexNode, WindowCall>> windows = new LinkedHashMap<>();
        for (RexNode call : calls) {
            CallKind.Windowed windowed =
                    (CallKind.Windowed) requireNonNull(RexTrees.callKind(call));
            IntUnaryOperator place =
                    operand -> Lists.intern(columns, RexTrees.operand(call, operand));
            windows.computeIfAbsent(
                            new Window(
                                    Lists.map(windowed.partition(), place::applyAsInt),
                                    CallColumns.renumber(windowed.order(), place)),
                            _ -> new LinkedHashMap<>())
                    .put(call, CallColumns.renumber(windowed.call(), place));
        }
        RelNode rel = Rels.project(input, columns);
        Map<RexNode, RexNode> results = new HashMap<>();
        for (var window : windows.entrySet()) {
            int next = Rels.width(rel);
            rel =
                    new WindowRel(
                            rel,
                            window.getKey().partition(),
                            window.getKey().order(),
                            List.copyOf(window.getValue().values()));
            for (RexNode call : window.getValue().keySet()) {
                results.put(call, Rels.column(rel, next++));
            }
        }
        return replacing(rel, results);
    }

    /// Runs the set-returning functions: side by side, and those inside others first.
    Projection withSetsExpanded(BindContext binding) {
        List<RexNode> calls = RexTrees.find(expressions, Projection::isInnermostSet);
        if (calls.isEmpty()) {
            return this;
        }
        RelNode rel = new UnnestRel(input, calls, Lists.map(calls, call -> columnsOf(call)), false);
        Map<RexNode, RexNode> results = new HashMap<>();
        int next = Rels.width(input);
        for (RexNode call : calls) {
            List<RexNode> columns = Rels.columns(rel).subList(next, next + columnsOf(call).size());
            results.put(
                    call,
                    columns.size() == 1
                            ? columns.getFirst()
                            : binding.row(((CompositeType) Rex.type(call)).names(), columns));
            next += columns.size();
        }
        return replacing(rel, results).withSetsExpanded(binding);
    }

    private static boolean isInnermostSet(RexNode part) {
        return RexTrees.returnsSet(part)
                && !RexTrees.containsAny(RexTrees.operands(part), RexTrees::returnsSet);
    }

    /// The types of the columns that a set-returning call gives.
    static List<SqlType> columnsOf(RexNode call) {
        return requireNonNull(RexTrees.function(call)).columnsOf(Rex.type(call));
    }

    private Projection replacing(RelNode rel, Map<RexNode, RexNode> results) {
        return new Projection(
                rel,
                Lists.map(expressions, expression -> RexTrees.rewrite(expression, results::get)));
    }
}
