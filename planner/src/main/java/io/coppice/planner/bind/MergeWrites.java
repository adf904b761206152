package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.sql.ast.Plannable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Decides whether the clauses of a MERGE write at once or in turn. A volatile function in one must not run while
/// another updates, when a row has lost its old version and lacks its new one.
///
/// @param decided the rows that the clauses share out
record MergeWrites(BindContext binding, List<Plannable.MergeClause> clauses, SharedQuery decided) {
    interface Clause {
        /// @param gate to be put between the clause's rows and all that it does with them
        RelNode write(int number, UnaryOperator<RelNode> gate);
    }

    /// The result of each clause.
    List<RelNode> bind(Clause clause) {
        int effects = binding.effects.size();
        List<RelNode> atOnce = Lists.generate(clauses.size(), i -> clause.write(i, rows -> rows));
        if (clauses.size() == 1
                || !Lists.any(
                        clauses, each -> each.action() instanceof Plannable.MergeAction.UpdateRow)
                || !Lists.any(atOnce, this::runsStatements)) {
            return atOnce;
        }
        // Only binding shows the calls in defaults and checks, so what it made is given up.
        binding.effects.subList(effects, binding.effects.size()).clear();
        List<SharedQuery> written = new ArrayList<>();
        for (int i = 0; i < clauses.size(); i++) {
            RelNode result = clause.write(i, rows -> after(written, rows));
            written.add(new SharedQuery(decided.name(), result, true));
        }
        return Lists.map(written, SharedQuery::read);
    }

    private boolean runsStatements(RelNode rel) {
        return Rels.containsDeep(
                rel,
                node ->
                        node instanceof SharedRel reading
                                ? !reading.query.equals(decided)
                                        && runsStatements(reading.query.body())
                                : Rels.runsStatements(node));
    }

    /// No row passes before the earlier results have been counted.
    private static RelNode after(List<SharedQuery> earlier, RelNode rows) {
        if (earlier.isEmpty()) {
            return rows;
        }
        RelNode counted =
                new AggregateRel(
                        Rels.unionAll(Lists.map(earlier, result -> Rels.trim(result.read(), 0))),
                        List.of(),
                        List.of(AggregateCall.of(AggregateCall.COUNT, List.of(), SqlType.INT8)));
        RexNode always = Rex.compare(Comparison.GREATER, Rels.lastColumn(counted), Rex.int8(-1));
        return Rels.crossJoin(rows, Rels.filter(counted, always));
    }
}
