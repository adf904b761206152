package io.coppice.planner.algebra;

import io.coppice.catalog.model.Index;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.plan.ProjectionRead;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Keys and partial states for the rows of a table that pass a filter, as an aggregate projection has them. A
/// group may come more than once.
public final class RollupRel extends CoppiceRel {
    /// The projection, and which of its groups are wanted.
    ///
    /// @param keys the projection's, over the scan's columns, as are its `partials`
    /// @param terms the filter, over the scan's columns
    /// @param keyFilter with the bounds, the same filter over the keys
    public record Source(
            ScanRel scan,
            Index projection,
            List<RexNode> keys,
            List<PartialAggregate> partials,
            List<RexNode> terms,
            RexNode keyFilter,
            List<ProjectionRead.Bound> bounds) {}

    public final Source source;

    /// Rising positions among the projection's keys and then its states.
    public final List<Integer> outputs;

    public RollupRel(Source source, List<Integer> outputs) {
        super(source.scan().getCluster(), List.of());
        this.source = source;
        this.outputs = outputs;
    }

    /// The keys that it gives, over the scan's columns.
    public List<RexNode> keys() {
        return Lists.map(
                Lists.filter(outputs, column -> column < source.keys().size()), source.keys()::get);
    }

    /// The aggregates whose states it gives, over the scan's columns.
    public List<PartialAggregate> aggregates() {
        int keys = source.keys().size();
        return Lists.map(
                Lists.filter(outputs, column -> column >= keys),
                column -> source.partials().get(column - keys));
    }

    /// As many rows as it would give if each group came once, with its keys first.
    public RelNode groups() {
        List<RexNode> all = Lists.concat(keys(), Lists.except(source.keys(), keys()));
        return Rels.trim(
                Rels.distinct(Rels.project(Rels.filter(source.scan(), source.terms()), all)),
                keys().size());
    }

    @Override
    List<SqlType> types() {
        return Lists.concat(
                Rex.types(keys()), Lists.map(aggregates(), PartialAggregate::stateType));
    }

    @Override
    List<?> terms() {
        return List.of(source.projection().oid(), source.scan().alias, source.terms(), outputs);
    }
}
