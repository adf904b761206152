package io.coppice.planner.distribute;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.ProjectionRead;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RollupRel;
import io.coppice.planner.algebra.ScanRel;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Plans the reading of an aggregate projection as the scan of its table, with a rollup node over each partition's.
final class RollupPlacer {
    /// An index that finds no more rows than this is cheaper than the groups of every segment.
    private static final double FEW_ROWS = 1000;

    private final Distributor distributor;
    private final Catalog catalog;
    private final RollupRel rollup;
    private final RollupRel.Source source;

    /// The columns of the source's scan that are needed where rows must be read.
    private final ImmutableBitSet read;

    RollupPlacer(Distributor distributor, Catalog catalog, RollupRel rollup) {
        this.distributor = distributor;
        this.catalog = catalog;
        this.rollup = rollup;
        source = rollup.source;
        ImmutableBitSet.Builder columns =
                RexTrees.columns(Lists.concat(rollup.keys(), source.terms())).rebuild();
        for (PartialAggregate aggregate : rollup.aggregates()) {
            aggregate.inputs().forEach(input -> input.columns().stream().forEach(columns::set));
        }
        read = columns.build();
    }

    PlacedNode place() {
        ScanRel whole = source.scan();
        ScanRel scan =
                new ScanRel(
                        whole.getCluster(),
                        whole.table,
                        whole.alias,
                        Lists.map(read.asList(), whole.columns::get));
        PlacedNode rows =
                distributor.scans.place(
                        scan,
                        Lists.map(source.terms(), term -> RexTrees.renumber(term, read::indexOf)));
        List<SqlType> types = Rels.types(rollup);
        PlanNode node =
                switch (rows.node()) {
                    case PlanNode.Scan one -> over(one);
                    case PlanNode.Append append ->
                            new PlanNode.Append(
                                    Lists.map(append.inputs(), part -> over((PlanNode.Scan) part)),
                                    types);
                    default -> new PlanNode.ValueRows(List.of(), types); // No partition is left.
                };
        return new PlacedNode(
                node, rows.placement().select(Lists.map(rollup.keys(), this::columnNamedBy)));
    }

    private int columnNamedBy(RexNode key) {
        return RexTrees.columnIndex(key) < 0 ? -1 : read.indexOf(RexTrees.columnIndex(key));
    }

    private PlanNode over(PlanNode.Scan scan) {
        List<Expr> keys = Lists.map(Distributor.lower(rollup.keys()), this::narrowed);
        List<PartialAggregate> aggregates =
                Lists.map(rollup.aggregates(), each -> each.map(this::narrowed));
        Index own = projectionIn(catalog.table(scan.table().id()));
        if (own == null
                || (scan.index() != null
                        && distributor.estimator.rowsPassing(source.scan(), source.terms())
                                <= FEW_ROWS)) {
            return new PlanNode.Rollup(scan, keys, aggregates, null);
        }
        // These may say that the partition is not to be read.
        List<Expr> guards =
                Lists.filter(scan.filter().conjuncts(), term -> term.columns().isEmpty());
        return new PlanNode.Rollup(
                new PlanNode.Scan(
                        scan.table(),
                        scan.alias(),
                        scan.columns(),
                        scan.filter(),
                        scan.outputs(),
                        null,
                        null),
                keys,
                aggregates,
                new ProjectionRead(
                        own.oid(),
                        source.projection().name(),
                        rollup.outputs,
                        Expr.allOf(
                                Lists.concat(
                                        guards,
                                        EngineExpressions.lower(source.keyFilter()).conjuncts())),
                        Lists.map(source.bounds(), this::narrowed)));
    }

    /// The projection itself, or a partition's copy of it.
    private @Nullable Index projectionIn(Table table) {
        if (table.oid() == source.projection().table()) {
            return source.projection();
        }
        Index above = table.parent() == null ? null : projectionIn(catalog.table(table.parent()));
        return above == null ? null : table.partOf(above.oid()).orElse(null);
    }

    private ProjectionRead.Bound narrowed(ProjectionRead.Bound bound) {
        return new ProjectionRead.Bound(
                bound.key(),
                narrowed(bound.bucket()),
                narrowed(bound.time()),
                bound.comparison(),
                bound.value());
    }

    private Expr narrowed(Expr expression) {
        return expression.mapColumns(
                column -> new Expr.Column(read.indexOf(column.index()), column.type()));
    }
}
