package io.coppice.coordinator.session;

import com.google.common.collect.Iterators;
import io.coppice.coordinator.backup.Backup;
import io.coppice.coordinator.backup.BackupHost;
import io.coppice.coordinator.backup.DatabaseCopy;
import io.coppice.coordinator.backup.Restore;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.copy.CopySource;
import io.coppice.coordinator.dispatch.SessionSources;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.bind.PlanningContext;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Runs BACKUP and RESTORE, whose streams travel as COPY data. A template is copied by the same means.
record BackupStatements(Session session) {
    private static final int MESSAGE_BYTES = 256 << 10;

    private record Host(StatementContext context) implements BackupHost {
        @Override
        public StatementScope scope() {
            return context.scope();
        }

        @Override
        public Cluster cluster() {
            return context.cluster();
        }

        @Override
        public PlanningContext planning() {
            return context.planning();
        }

        @Override
        public void run(PlannedStatement statement, SessionSources sources, BatchSink rows) {
            context.dispatch(statement, Arguments.NONE, false, sources, rows);
        }
    }

    String backup() {
        return StatementContext.execute(
                session,
                session.cancellation(),
                context -> {
                    context.rights().requireSuperuser("take a backup");
                    Backup backup = new Backup(new Host(context));
                    context.scope().forbidRestart();
                    session.client().startCopyOut(true, 0);
                    long rows = backup.writeTo(this::send);
                    session.client().endCopyOut();
                    return "COPY " + rows;
                });
    }

    private void send(byte[] bytes) {
        for (int start = 0; start < bytes.length; start += MESSAGE_BYTES) {
            session.client()
                    .copyData(
                            new Bytes(bytes, start, Math.min(bytes.length, start + MESSAGE_BYTES)));
        }
    }

    String restore() {
        return StatementContext.execute(
                session,
                session.cancellation(),
                context -> {
                    context.rights().requireSuperuser("restore a backup");
                    context.requireWritable("RESTORE");
                    Restore restore = new Restore(new Host(context));
                    context.scope().forbidRestart();
                    return "COPY "
                            + restore.readFrom(streamOf(session.client().startCopyIn(true, 0)));
                });
    }

    /// Each table waits in a spool between its reading and its writing.
    Map<Long, Long> copyDatabase(StatementContext context, long template, long database) {
        DatabaseCopy copy = new DatabaseCopy(new Host(context), template, database);
        return copy.run(
                table -> {
                    try (ResultSpool spool = new ResultSpool(session.shared().spillFolder)) {
                        copy.read(table, spool::append);
                        if (spool.size() > 0) {
                            copy.write(table, sink -> spool.read(0, spool.size(), sink::accept));
                        }
                    }
                });
    }

    private static InputStream streamOf(CopySource source) {
        Stream<InputStream> pieces =
                Stream.generate(() -> Optional.ofNullable(source.next()))
                        .takeWhile(Optional::isPresent)
                        .map(piece -> new ByteArrayInputStream(piece.orElseThrow()));
        return new SequenceInputStream(Iterators.asEnumeration(pieces.iterator()));
    }
}
