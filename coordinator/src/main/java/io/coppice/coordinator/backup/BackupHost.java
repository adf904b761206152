package io.coppice.coordinator.backup;

import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.dispatch.SessionSources;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.function.Consumer;

/// What a backup and a restore need of the statement that they are.
public interface BackupHost {
    StatementScope scope();

    Cluster cluster();

    PlanningContext planning();

    /// All the rows of a table that has no partitions, in whichever database.
    default void read(Table table, Consumer<Batch> rows) {
        Schema schema = scope().catalog().schemaOf(table);
        String name =
                Keywords.quoteIfNeeded(schema.name()) + "." + Keywords.quoteIfNeeded(table.name());
        run(
                Planner.plan(
                        Parser.query("SELECT * FROM " + name),
                        List.of(),
                        planning().in(schema.database()).withoutRowSecurity()),
                (_, _) -> {},
                batch -> {
                    scope().cancellation().check();
                    rows.accept(batch);
                    return true;
                });
    }

    default SequencePosition positionOf(Sequence sequence) {
        return cluster()
                .client()
                .callAgainIfLost(Topology.CATALOG_GROUP, new CatalogMessages.PeekValue(sequence));
    }

    /// @param sources gives the rows that the plan takes from its session
    void run(PlannedStatement statement, SessionSources sources, BatchSink rows);
}
