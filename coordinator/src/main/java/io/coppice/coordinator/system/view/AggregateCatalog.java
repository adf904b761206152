package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Routine;
import io.coppice.coordinator.system.describe.Routines;

/// `pg_aggregate`, for those that users have made.
final class AggregateCatalog {
    private AggregateCatalog() {}

    static SystemRelation<?> relation() {
        return SystemRelation.of(
                        "pg_aggregate",
                        2600,
                        view -> Routines.stored(view.planning()).filter(Routine::isAggregate))
                .column("aggfnoid regproc", Routine::oid)
                .constant("aggkind char", 'n')
                .constant("aggnumdirectargs int2", 0)
                .column("aggtransfn regproc", each -> Routines.oidOf(bodyOf(each).transition()))
                .column("aggfinalfn regproc", each -> Routines.oidOf(bodyOf(each).finish()))
                .column("aggcombinefn regproc", each -> Routines.oidOf(bodyOf(each).combination()))
                .constant(
                        "aggserialfn regproc, aggdeserialfn regproc, aggmtransfn regproc, aggminvtransfn regproc, aggmfinalfn regproc",
                        0)
                .constant("aggfinalextra bool, aggmfinalextra bool", false)
                .constant("aggfinalmodify char, aggmfinalmodify char", 'r')
                .constant("aggsortop oid", 0)
                .column("aggtranstype oid", each -> bodyOf(each).state().oid())
                .constant("aggtransspace int4, aggmtranstype oid, aggmtransspace int4", 0)
                .column("agginitval text", each -> bodyOf(each).initial())
                .nulls("aggminitval text");
    }

    private static Routine.Aggregate bodyOf(Routine routine) {
        return (Routine.Aggregate) routine.body();
    }
}
