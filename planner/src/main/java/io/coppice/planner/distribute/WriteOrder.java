package io.coppice.planner.distribute;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.planner.algebra.LogicalPlan;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.WriteRel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;

/// Puts in order the parts of a statement that write to one table, which otherwise all run at once. As in
/// PostgreSQL, a WITH query has written before its rows are read, and one that nobody reads comes last.
///
/// A volatile function counts as such a part. Its statements must not run during a write, when a row that is being
/// updated has lost its old version and lacks its new one.
final class WriteOrder {
    private final Catalog catalog;
    private final LogicalPlan program;
    private final Set<SharedQuery> read = new LinkedHashSet<>();

    WriteOrder(Catalog catalog, LogicalPlan program) {
        this.catalog = catalog;
        this.program = program;
        if (!program.effects().isEmpty()) {
            noteReadings(program.root());
            program.effects().forEach(effect -> noteReadings(effect.body()));
        }
    }

    private void noteReadings(RelNode rel) {
        Rels.forEach(
                rel,
                node -> {
                    if (node instanceof SharedRel reading && read.add(reading.query)) {
                        noteReadings(reading.query.body());
                    }
                });
    }

    /// Whether the readers of a query must wait until all its new rows are in place.
    boolean holdsBack(SharedQuery query) {
        return read.contains(query)
                && isContested(query)
                && Lists.any(
                        writesOf(query.body()),
                        write -> !(write.action() instanceof WriteAction.Delete));
    }

    /// The queries to run after the rest, in their order. One that shares rows with the rest cannot.
    List<SharedQuery> sequels() {
        return Lists.filter(
                program.effects().reversed(),
                effect ->
                        !read.contains(effect)
                                && !Rels.contains(effect.body(), SharedRel.class::isInstance)
                                && isContested(effect));
    }

    private boolean isContested(SharedQuery query) {
        if (!program.effects().contains(query)) {
            return false;
        }
        List<RelNode> others =
                Lists.append(
                        Lists.map(
                                Lists.except(program.effects(), List.of(query)), SharedQuery::body),
                        program.root());
        Set<Long> tables = tablesOf(query.body());
        return Lists.any(
                others,
                other ->
                        !Collections.disjoint(tables, tablesOf(other))
                                || Rels.contains(other, Rels::runsStatements));
    }

    /// Whether a node calls a volatile function on the rows that a write returns, and so must wait for its end.
    static boolean callsAfterWrite(RelNode rel) {
        return Rels.runsStatements(rel)
                && Lists.any(
                        rel.getInputs(), input -> dependsOn(input, WriteRel.class::isInstance));
    }

    /// Whether a write replaces rows that come through a volatile function, and so must wait for them all.
    static boolean callsBeforeUpdate(WriteRel write) {
        boolean replaces =
                switch (write.action()) {
                    case WriteAction.Update _ -> true;
                    case WriteAction.Insert(_, var clause, _) ->
                            clause != null && clause.update() != null;
                    case WriteAction.Delete _, WriteAction.LockRows _ -> false;
                };
        return replaces && dependsOn(write.input(), Rels::runsStatements);
    }

    private static boolean dependsOn(RelNode rel, Predicate<RelNode> test) {
        return dependsOn(rel, test, new HashSet<>());
    }

    private static boolean dependsOn(RelNode rel, Predicate<RelNode> test, Set<SharedQuery> seen) {
        return Rels.contains(
                rel,
                node ->
                        test.test(node)
                                || (node instanceof SharedRel reading
                                        && seen.add(reading.query)
                                        && dependsOn(reading.query.body(), test, seen)));
    }

    /// A partition counts as the topmost table above it.
    private Set<Long> tablesOf(RelNode rel) {
        Set<Long> roots = new HashSet<>();
        for (WriteRel write : writesOf(rel)) {
            Table root = write.table;
            while (root.parent() != null) {
                root = catalog.table(root.parent());
            }
            roots.add(root.oid());
        }
        return roots;
    }

    private static List<WriteRel> writesOf(RelNode rel) {
        List<RelNode> nodes = new ArrayList<>();
        Rels.forEach(rel, nodes::add);
        return Lists.only(nodes, WriteRel.class);
    }
}
