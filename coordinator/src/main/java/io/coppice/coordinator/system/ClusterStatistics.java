package io.coppice.coordinator.system;

import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.cluster.Usage;
import io.coppice.engine.types.Times;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// The statistics of all coordinators together. One that does not answer is left out.
public final class ClusterStatistics {
    record ReadUsage() implements Request<Usage.Report> {}

    record ResetUsage(List<Long> oids, long now) implements Request<Done> {}

    record ReadStatements() implements Request<StatementList> {}

    record StatementList(List<StatementStatistics.Totals> totals) {}

    record ResetStatements() implements Request<Done> {}

    private final Cluster cluster;
    private final StatementStatistics own;

    public ClusterStatistics(Cluster cluster, StatementStatistics own) {
        this.cluster = cluster;
        this.own = own;
        Transport transport = cluster.transport();
        transport.handle(ReadUsage.class, _ -> cluster.usage().report());
        transport.handle(ReadStatements.class, _ -> new StatementList(own.totals()));
        transport.handle(
                ResetUsage.class,
                reset -> {
                    cluster.usage().reset(reset.oids(), reset.now());
                    return Done.DONE;
                });
        transport.handle(
                ResetStatements.class,
                _ -> {
                    own.reset();
                    return Done.DONE;
                });
    }

    /// Those of this coordinator alone.
    public StatementStatistics ownStatements() {
        return own;
    }

    public Usage.Report usage() {
        return ask(new ReadUsage()).stream().reduce(new Usage.Report(Map.of()), Usage.Report::plus);
    }

    public Collection<StatementStatistics.Totals> statements() {
        return ask(new ReadStatements()).stream()
                .flatMap(list -> list.totals().stream())
                .collect(
                        Collectors.toMap(
                                StatementStatistics.Totals::key,
                                each -> each,
                                StatementStatistics.Totals::plus))
                .values();
    }

    public void resetUsage(List<Long> oids) {
        ask(new ResetUsage(oids, Times.now()));
    }

    public void resetStatements() {
        ask(new ResetStatements());
    }

    private <R> Collection<R> ask(Request<R> request) {
        return cluster.askEach(cluster.coordinators(), request).values();
    }
}
