package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.engine.plan.DistributedPlan;
import org.jspecify.annotations.Nullable;

/// What an attempt remembers of its plans. Functions may run millions, so only the first is kept.
final class AdmittedPlans {
    private @Nullable DistributedPlan first;
    private @Nullable PlanShape shapeOfFirst;
    private boolean hasOthers;
    private boolean othersSuitRecheck = true;

    synchronized void add(DistributedPlan plan, Catalog catalog) {
        if (first == null) {
            first = plan;
        } else {
            hasOthers = true;
            othersSuitRecheck = othersSuitRecheck && Recheck.suits(plan, catalog);
        }
    }

    synchronized PlanShape shape() {
        if (first == null || hasOthers) {
            return PlanShape.OTHER;
        }
        if (shapeOfFirst == null) {
            shapeOfFirst = PlanShape.of(first);
        }
        return shapeOfFirst;
    }

    synchronized boolean suitRecheck(Catalog catalog) {
        return othersSuitRecheck && (first == null || Recheck.suits(first, catalog));
    }
}
