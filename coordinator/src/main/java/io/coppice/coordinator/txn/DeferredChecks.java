package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.ConstraintTrigger;
import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The constraint checks that a transaction has put off, and what SET CONSTRAINTS has said. It is a value,
/// so that an undo has only to go back to an earlier one. The rows concerned stay on the datanodes.
final class DeferredChecks {
    static final DeferredChecks NONE = new DeferredChecks(null, null, Map.of(), null);

    private record Pending(ConstraintTrigger trigger, int statement, @Nullable Pending earlier) {}

    private final @Nullable Pending newest;
    private final @Nullable Boolean allDeferred;
    private final Map<Long, Boolean> deferredByOid;
    private final DeferredTriggers.@Nullable Pending firings;

    private DeferredChecks(
            @Nullable Pending newest,
            @Nullable Boolean allDeferred,
            Map<Long, Boolean> deferredByOid,
            DeferredTriggers.@Nullable Pending firings) {
        this.firings = firings;
        this.newest = newest;
        this.allDeferred = allDeferred;
        this.deferredByOid = deferredByOid;
    }

    boolean isEmpty() {
        return newest == null && firings == null;
    }

    DeferredTriggers.@Nullable Pending firings() {
        return firings;
    }

    DeferredChecks withFirings(DeferredTriggers.@Nullable Pending other) {
        return new DeferredChecks(newest, allDeferred, deferredByOid, other);
    }

    boolean defers(Table owner, Constraint constraint) {
        return defers(constraint.oid(), owner.deferralOf(constraint));
    }

    boolean defers(long constraint, Deferral deferral) {
        if (!deferral.isDeferrable()) {
            return false;
        }
        boolean usual = allDeferred != null ? allDeferred : deferral == Deferral.INITIALLY_DEFERRED;
        return deferredByOid.getOrDefault(constraint, usual);
    }

    DeferredChecks withAll(boolean deferred) {
        return new DeferredChecks(newest, deferred, Map.of(), firings);
    }

    DeferredChecks with(Collection<Long> constraints, boolean deferred) {
        Map<Long, Boolean> modes = new HashMap<>(deferredByOid);
        constraints.forEach(oid -> modes.put(oid, deferred));
        return new DeferredChecks(newest, allDeferred, modes, firings);
    }

    DeferredChecks plus(ConstraintTrigger trigger, int statement) {
        return new DeferredChecks(
                new Pending(trigger, statement, newest), allDeferred, deferredByOid, firings);
    }

    DeferredChecks without(Set<ConstraintTrigger> triggers) {
        Pending kept = null;
        for (Pending each : oldestFirst()) {
            if (!triggers.contains(each.trigger())) {
                kept = new Pending(each.trigger(), each.statement(), kept);
            }
        }
        return new DeferredChecks(kept, allDeferred, deferredByOid, firings);
    }

    /// The statements that each trigger has yet to check, the longest waiting first.
    Map<ConstraintTrigger, List<Integer>> statements() {
        Map<ConstraintTrigger, List<Integer>> statements = new LinkedHashMap<>();
        oldestFirst()
                .forEach(
                        each ->
                                statements
                                        .computeIfAbsent(each.trigger(), _ -> new ArrayList<>())
                                        .add(each.statement()));
        return statements;
    }

    boolean concerns(long table) {
        return Lists.any(oldestFirst(), each -> each.trigger().table() == table)
                || Lists.any(DeferredTriggers.oldestFirst(firings), each -> each.table() == table);
    }

    private List<Pending> oldestFirst() {
        List<Pending> all = new ArrayList<>();
        for (Pending each = newest; each != null; each = each.earlier()) {
            all.add(each);
        }
        return all.reversed();
    }
}
