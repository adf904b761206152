package io.coppice.bench;

import io.coppice.cli.Main;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/// The entry point of `bin/bench`.
@Command(
        name = "bench",
        description = "Measures Coppice, beside DuckDB and PostgreSQL where they can do the same.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        showDefaultValues = true,
        subcommands = {
            Targets.class,
            Tpch.class,
            Tpcds.class,
            WebAnalytics.class,
            Events.class,
            SteadyUpdates.class,
            BulkUpdate.class,
            RandomKeys.class,
            GlobalKeyInserts.class,
            SmallStatements.class,
            WarmUp.class,
            KeyedCopy.class,
            DocumentSearch.class,
            ServerCode.class,
            QueriesUnderIngest.class,
            DailyRollup.class,
            Failover.class,
            ShardMove.class,
            GatherVolume.class,
            ManyConnections.class,
            LongResult.class
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        System.exit(Main.run(new Bench(), arguments));
    }
}
