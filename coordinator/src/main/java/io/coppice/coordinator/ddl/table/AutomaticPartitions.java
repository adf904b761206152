package io.coppice.coordinator.ddl.table;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.MissingPartitions;
import io.coppice.catalog.model.PartitionDirectory;
import io.coppice.catalog.model.PartitionPolicy;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Times;
import java.time.format.DateTimeFormatter;
import java.util.List;

/// Makes the partitions that rows need. Readers and writers of the other partitions go on meanwhile, and only
/// those who make partitions take turns.
public record AutomaticPartitions(DdlContext context) {
    private static final int MAX_PARTITIONS = 10_000;

    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("'p'yyyyMMdd");
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("'p'yyyyMMdd_HHmm");

    /// Passes over those that another transaction has made since, and a table that has been changed to make none.
    public void create(MissingPartitions missing) {
        if (!(context.catalog().find(missing.table()).orElse(null) instanceof Table table)
                || !PartitionPolicy.makesPartitions(table)) {
            return;
        }
        if (missing.keys().size() > MissingPartitions.MAX_PER_STATEMENT) {
            throw MissingPartitions.tooMany(table);
        }
        PartitionPolicy policy = PartitionPolicy.of(table).orElseThrow();
        for (long key : missing.keys().stream().sorted().toList()) {
            Table parent = context.table(table.oid());
            if (PartitionDirectory.of(parent).find(new Object[] {key}).isEmpty()) {
                context.scope().lockOnly(parent.oid(), TableLock.SHARE_UPDATE_EXCLUSIVE, false);
                create(parent, policy, key);
            }
        }
    }

    private void create(Table parent, PartitionPolicy policy, long key) {
        Partitioning partitioning = requireNonNull(parent.partitioning());
        if (partitioning.partitions().size() >= MAX_PARTITIONS) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "table \"%s\" has %d partitions, and makes no more",
                            parent.name(),
                            MAX_PARTITIONS)
                    .hint("Drop some, set a retention, or widen partition_interval.");
        }
        Partitioning.Bound.Range range =
                PartitionDirectory.of(parent)
                        .gapAround(
                                edge(policy, key),
                                edge(policy, policy.startOf(key)),
                                edge(policy, policy.endOf(key)));
        long oid = createEmpty(parent, nameFor(parent, policy, key));
        PartitionCommands commands = new PartitionCommands(context);
        commands.takeColumnsOf(parent, oid);
        new CreateTableCommand(context).defineRowType(oid);
        commands.repartition(parent.oid(), partitioning.with(oid, range));
        commands.adopt(parent, oid, ExistingRows.NONE);
    }

    private static List<Partitioning.Edge> edge(PartitionPolicy policy, long key) {
        return List.of(new Partitioning.Edge(0, new Expr.Constant(policy.key().type(), key)));
    }

    private String nameFor(Table parent, PartitionPolicy policy, long key) {
        DateTimeFormatter format =
                requireNonNull(policy.interval()).microsOfDay() == 0 ? DAY : MINUTE;
        String suffix = format.format(Times.localDateTime(policy.toTimestamp(policy.startOf(key))));
        return new NewNames(context).inventName(parent, List.of(), suffix);
    }

    /// It is its parent's owner's. Default grants would lead around the parent's policies, so it gets none.
    private long createEmpty(Table parent, String name) {
        new NewNames(context).claimWithType(parent.schema(), name, false);
        long oid = new CreateTableCommand(context).putEmpty(parent.schema(), name);
        context.editor().put(new Access(oid, context.catalog().access(parent.oid()).owner(), null));
        return oid;
    }
}
