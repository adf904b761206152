package io.coppice.planner.bind;

import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.LogicalPlan;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.SessionRel;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.WindowRel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds a write so that a function which reads its table sees the rows before the current one. One stage computes
/// the source of the rows, and the next does the rest for each of them in turn. Any other write stays as it is.
record RowByRowWrite(BindContext binding) {
    /// Stands between the rows to write and all that a statement does with them.
    interface Feed {
        RelNode of(Table target, RelNode rows);
    }

    /// A statement, and the writes that it has made which nothing reads.
    private record Bound(BoundQuery query, List<SharedQuery> effects) {
        List<RelNode> trees() {
            return Lists.append(Lists.map(effects, SharedQuery::body), query.rel());
        }
    }

    BoundQuery bind(Function<Feed, BoundQuery> statement) {
        List<Table> targets = new ArrayList<>();
        Bound bulk =
                bind(
                        statement,
                        (target, rows) -> {
                            if (binding.forUser
                                    && binding.trace() == null
                                    && !RowSplitter.isSingle(rows)) {
                                targets.add(target);
                            }
                            return rows;
                        });
        // Only binding shows the calls in defaults, checks and policies.
        BoundQuery staged = targets.isEmpty() ? null : inStages(statement, bulk, targets.getLast());
        if (staged != null) {
            return staged;
        }
        binding.effects.addAll(bulk.effects());
        return bulk.query();
    }

    private Bound bind(Function<Feed, BoundQuery> statement, Feed feed) {
        int earlier = binding.effects.size();
        BoundQuery query = statement.apply(feed);
        List<SharedQuery> own = binding.effects.subList(earlier, binding.effects.size());
        Bound bound = new Bound(query, List.copyOf(own));
        own.clear();
        return bound;
    }

    /// Null if no call has to wait for its row's turn.
    private @Nullable BoundQuery inStages(
            Function<Feed, BoundQuery> statement, Bound bulk, Table table) {
        ReadingCalls calls = new ReadingCalls(binding.context, table);
        if (!Lists.any(bulk.trees(), calls::areAnywhereIn)) {
            return null;
        }
        RowSplitter splitter = new RowSplitter(calls);
        String name = nameFor("source of " + table.name());
        List<RelNode> sources = new ArrayList<>();
        Bound each =
                bind(
                        statement,
                        (_, rows) -> {
                            RowSplitter.Split split = splitter.split(rows);
                            sources.add(split.source());
                            // The limit tells the estimates.
                            return split.steps()
                                    .apply(Rels.limitOne(reading(name, split.source())));
                        });
        RelNode source = sources.getLast();
        if (splitter.callsInBatches(each.query().rel())) {
            throw refusal(table);
        }
        if (splitter.callsLazily(source) && !RowSplitter.isSingle(source)) {
            source = atMostOne(source, refusal(table));
        } else if (!Lists.any(each.trees(), calls::areAnywhereIn)) {
            return null;
        }
        addStage(name, new LogicalPlan(source, List.of()), null);
        String written = nameFor("write to " + table.name());
        addStage(written, new LogicalPlan(each.query().rel(), each.effects()), name);
        return each.query().withRel(reading(written, each.query().rel()));
    }

    private static SqlError refusal(Table table) {
        return SqlError.unsupported(
                        "calling a volatile function here that may read \"%s\", while several rows are written to it",
                        table.name())
                .hint("Call it in the outermost select list, or declare it STABLE.");
    }

    private static RelNode atMostOne(RelNode rows, SqlError otherwise) {
        RelNode numbered =
                WindowRel.numbering(rows, WindowCall.Kind.ROW_NUMBER, List.of(), List.of());
        RexNode isFirst = Rex.equal(Rels.lastColumn(numbered), Rex.int8(1));
        return Rels.trim(
                Rels.filter(
                        numbered,
                        Rex.ifElse(isFirst, Rex.TRUE, Rex.raise(otherwise, SqlType.BOOL))),
                Rels.width(rows));
    }

    private String nameFor(String purpose) {
        return purpose + " " + (binding.stages.size() + 1);
    }

    private RelNode reading(String stage, RelNode like) {
        return SessionRel.ofStage(binding.cluster, stage, Rels.types(like));
    }

    private void addStage(String name, LogicalPlan plan, @Nullable String driver) {
        Map<SharedQuery, Boolean> seen = new HashMap<>();
        stageShared(plan.root(), driver, seen);
        plan.effects().forEach(effect -> stageShared(effect.body(), driver, seen));
        binding.stages.add(new LogicalPlan.Stage(name, plan, driver));
    }

    /// Stages share no fragments, so a query that must run only once becomes an earlier stage. Returns whether
    /// `rel` reads the current row of `driver`, which makes it a part of the write itself.
    private boolean stageShared(
            RelNode rel, @Nullable String driver, Map<SharedQuery, Boolean> seen) {
        List<RelNode> nodes = new ArrayList<>();
        Rels.containsDeep(rel, node -> !nodes.add(node));
        boolean readsRow =
                Lists.any(Lists.only(nodes, SessionRel.class), rows -> rows.source.equals(driver));
        for (SharedRel reading : Lists.only(nodes, SharedRel.class)) {
            SharedQuery query = reading.query;
            Boolean own = seen.get(query);
            if (own == null) {
                own = stageShared(query.body(), driver, seen);
                seen.put(query, own);
                boolean isStaged = query.body() instanceof SessionRel;
                if (!own && !isStaged && query.isKept() && !Rels.isRepeatable(query.body())) {
                    String name = nameFor("WITH query " + query.name());
                    binding.stages.add(
                            new LogicalPlan.Stage(
                                    name, new LogicalPlan(query.body(), List.of()), null));
                    query.replaceBody(reading(name, query.body()));
                }
            }
            readsRow |= own;
        }
        return readsRow;
    }
}
