package io.coppice.coordinator.cluster;

import io.coppice.catalog.model.Catalog;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.InvertedLookup;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.plan.WriteAction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// How one coordinator has used each database, table and index since it started. Work that is rolled back counts too.
public final class Usage {
    private static final int FIRST_SWEEP = 1024;
    private static final List<Measure> MEASURES = List.of(Measure.values());

    /// Counts, and from [#LAST_SEQ_SCAN] on `timestamptz` values.
    public enum Measure {
        SEQ_SCANS,
        SEQ_ROWS,
        INDEX_SCANS,
        INDEX_ROWS,
        INSERTED,
        UPDATED,
        DELETED,
        VACUUMS,
        ANALYSES,
        COMMITS,
        ROLLBACKS,
        DEADLOCKS,
        SPILLED_BYTES,
        SESSIONS,
        LAST_SEQ_SCAN,
        LAST_INDEX_SCAN,
        LAST_VACUUM,
        LAST_ANALYSIS,
        LAST_RESET;

        long combine(long left, long right) {
            return compareTo(LAST_SEQ_SCAN) >= 0 ? Math.max(left, right) : left + right;
        }
    }

    /// @param byOid one value for each [Measure]
    public record Report(Map<Long, List<Long>> byOid) {
        public long of(long oid, Measure measure) {
            List<Long> values = byOid.get(oid);
            return values == null ? 0 : values.get(measure.ordinal());
        }

        /// Null if it has never happened.
        public @Nullable Long timeOf(long oid, Measure measure) {
            return of(oid, measure) == 0 ? null : of(oid, measure);
        }

        public Report plus(Report other) {
            Map<Long, List<Long>> sums = new HashMap<>(byOid);
            for (long oid : other.byOid.keySet()) {
                sums.put(
                        oid,
                        Lists.map(
                                MEASURES,
                                each -> each.combine(of(oid, each), other.of(oid, each))));
            }
            return new Report(sums);
        }
    }

    private final Supplier<Catalog> catalog;
    private final Map<Long, List<LongAccumulator>> byOid = new ConcurrentHashMap<>();
    private volatile int nextSweep = FIRST_SWEEP;

    Usage(Supplier<Catalog> catalog) {
        this.catalog = catalog;
    }

    public void add(long oid, Measure measure, long amount) {
        if (amount != 0) {
            List<LongAccumulator> values = byOid.get(oid);
            (values != null ? values : start(oid)).get(measure.ordinal()).accumulate(amount);
        }
    }

    long of(long oid, Measure measure) {
        List<LongAccumulator> values = byOid.get(oid);
        return values == null ? 0 : values.get(measure.ordinal()).get();
    }

    private List<LongAccumulator> start(long oid) {
        if (byOid.size() >= nextSweep) {
            Catalog now = catalog.get();
            byOid.keySet()
                    .removeIf(old -> now.find(old).isEmpty() && now.findRelation(old).isEmpty());
            nextSweep = Math.max(FIRST_SWEEP, 2 * byOid.size());
        }
        return byOid.computeIfAbsent(
                oid, _ -> Lists.map(MEASURES, each -> new LongAccumulator(each::combine, 0)));
    }

    /// Counts what a run of a plan did. A scan counts once, however many shards it read.
    public void ran(long database, DistributedPlan plan, QueryProfile profile, long now) {
        for (DistributedPlan.InitPlan init : plan.initPlans()) {
            ran(database, init.plan(), profile, now);
        }
        plan.stages().forEach(stage -> ran(database, stage.plan(), profile, now));
        for (Fragment fragment : plan.fragments()) {
            QueryProfile.FragmentProfile run = profile.fragments().get(fragment.id());
            if (run != null) {
                List<PlanNode> nodes = fragment.nodes();
                for (int number = 0; number < nodes.size(); number++) {
                    ran(database, nodes.get(number), run, number, now);
                }
            }
        }
    }

    private void ran(
            long database, PlanNode node, QueryProfile.FragmentProfile run, int number, long now) {
        long rows = 0;
        boolean started = false;
        for (QueryProfile.TaskProfile task : run.tasks()) {
            QueryProfile.NodeProfile done = task.nodes().get(number);
            add(database, Measure.SPILLED_BYTES, done.spilledBytes());
            rows += done.scan() != null ? done.scan().scannedRows() : done.rows();
            started |= done.scan() != null || done.loops() > 0;
        }
        if (started && node instanceof PlanNode.Scan scan) {
            scanned(database, scan, rows, now);
        } else if (node instanceof PlanNode.Write write) {
            wrote(database, write.action(), rows);
        }
    }

    private void scanned(long database, PlanNode.Scan scan, long rows, long now) {
        IndexLookup index = scan.index();
        InvertedLookup inverted = scan.inverted();
        if (index != null) {
            searched(index.indexId(), rows, now);
        } else if (inverted != null) {
            inverted.probes()
                    .map(InvertedLookup.Probe::indexId)
                    .distinct()
                    .forEach(oid -> searched(oid, rows, now));
        } else {
            add(scan.table().id(), Measure.SEQ_SCANS, 1);
            add(scan.table().id(), Measure.LAST_SEQ_SCAN, now);
            add(scan.table().id(), Measure.SEQ_ROWS, rows);
        }
        add(
                database,
                index == null && inverted == null ? Measure.SEQ_ROWS : Measure.INDEX_ROWS,
                rows);
    }

    private void searched(long index, long rows, long now) {
        add(index, Measure.INDEX_SCANS, 1);
        add(index, Measure.LAST_INDEX_SCAN, now);
        add(index, Measure.INDEX_ROWS, rows);
    }

    private void wrote(long database, WriteAction action, long rows) {
        Measure measure =
                switch (action) {
                    case WriteAction.Insert _ -> Measure.INSERTED;
                    case WriteAction.Update _ -> Measure.UPDATED;
                    case WriteAction.Delete _ -> Measure.DELETED;
                    default -> null;
                };
        if (measure != null) {
            add(action.table().id(), measure, rows);
            add(database, measure, rows);
        }
    }

    public Report report() {
        Map<Long, List<Long>> values = new HashMap<>();
        byOid.forEach((oid, each) -> values.put(oid, Lists.map(each, LongAccumulator::get)));
        return new Report(values);
    }

    public void reset(List<Long> oids, long now) {
        for (long oid : oids) {
            byOid.remove(oid);
            add(oid, Measure.LAST_RESET, now);
        }
    }
}
