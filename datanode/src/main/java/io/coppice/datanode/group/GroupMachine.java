package io.coppice.datanode.group;

import static java.util.Objects.requireNonNull;

import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.consensus.Machine;
import io.coppice.datanode.rows.NodeIndexes;
import io.coppice.datanode.rows.SegmentFile;
import io.coppice.datanode.shard.GroupState;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.stored.Stored;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Applies a replica group's log. Entries name rows by id and never by position, so each replica
/// flushes and merges on its own.
public final class GroupMachine implements Machine<GroupCommand> {
    @Stored(fields = "format command")
    private record Logged(int format, GroupCommand command) {}

    private record Held(GroupCommand.Prepared entry, Map<Long, SegmentFile> segments) {}

    private final GroupState state;
    private final GroupFiles files;
    private final Map<TransactionId, Held> prepared = new ConcurrentHashMap<>();
    private final Map<TransactionId, Decision> decisions = new ConcurrentHashMap<>();
    private volatile Runnable beforeApplying = () -> {};
    private Position applied = new Position(0, -1);

    GroupMachine(int group, Path folder, NodeIndexes indexes) {
        state = new GroupState(group);
        try {
            files = new GroupFiles(folder, indexes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    GroupState state() {
        return state;
    }

    /// @param work runs on the applying thread, and may hold it up
    void setBeforeApplying(Runnable work) {
        beforeApplying = work;
    }

    GroupFiles files() {
        return files;
    }

    List<CommitParticipants> prepared() {
        return prepared.values().stream().map(held -> held.entry().participants()).toList();
    }

    Collection<Decision> decisions() {
        return decisions.values();
    }

    /// Answers a [GroupCommand.Decided] with the outcome, and any other with whether it was accepted.
    @Override
    public Object apply(Position position, GroupCommand command) {
        beforeApplying.run();
        applied = position;
        if (command instanceof GroupCommand.Fenced fenced && fenced.term() != position.term()) {
            return false;
        }
        try {
            switch (command) {
                case GroupCommand.Committed entry -> commit(entry);
                case GroupCommand.Piece piece -> files.write(piece);
                case GroupCommand.Discarded(long term, var names) -> files.markUsed(term, names);
                case GroupCommand.Finished(var outcomes) -> outcomes.forEach(this::finish);
                case GroupCommand.Forgotten(var transactions) ->
                        transactions.forEach(decisions::remove);
                case GroupCommand.Prepared entry -> {
                    return prepare(entry);
                }
                case GroupCommand.Oversized(long term, long file) -> {
                    return apply(position, decode(files.read(term, file)));
                }
                case GroupCommand.Decided(var proposal) -> {
                    return decide(proposal);
                }
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void commit(GroupCommand.Committed entry) throws IOException {
        Map<Long, SegmentFile> segments = files.adopt(entry.term(), entry.changes().segments());
        state.commit(
                entry.changes(), entry.timestamp(), name -> requireNonNull(segments.get(name)));
        segments.values().forEach(SegmentFile::release);
        state.endOpen(entry.transaction());
    }

    private boolean prepare(GroupCommand.Prepared entry) throws IOException {
        if (decisions.containsKey(entry.participants().transaction())) {
            files.markUsed(entry.term(), entry.changes().segments());
            return false;
        }
        hold(entry, files.adopt(entry.term(), entry.changes().segments()));
        return true;
    }

    private void hold(GroupCommand.Prepared entry, Map<Long, SegmentFile> segments) {
        state.prepare(
                entry.participants().transaction(),
                entry.changes(),
                name -> requireNonNull(segments.get(name)));
        prepared.put(entry.participants().transaction(), new Held(entry, segments));
    }

    /// The first decision that is logged wins.
    private Outcome decide(Decision proposal) {
        Decision first = decisions.get(proposal.transaction());
        if (first != null) {
            return first.outcome();
        }
        if (proposal.outcome().committed() && !prepared.containsKey(proposal.transaction())) {
            return Outcome.FORGOTTEN;
        }
        decisions.put(proposal.transaction(), proposal);
        finish(proposal);
        return proposal.outcome();
    }

    private void finish(Decision decision) {
        Held held = prepared.remove(decision.transaction());
        if (held == null) {
            state.abandon(decision.transaction());
            return;
        }
        if (decision.outcome().committed()) {
            state.commit(
                    held.entry().changes(),
                    decision.outcome().timestamp(),
                    name -> requireNonNull(held.segments().get(name)));
        }
        state.endPrepared(decision.transaction());
        held.segments().values().forEach(SegmentFile::release);
    }

    @Override
    public byte[] encode(GroupCommand command) {
        return Serial.write(new Logged(Checkpoint.FORMAT, command));
    }

    @Override
    public GroupCommand decode(byte[] entry) {
        Logged logged = Serial.read(entry, Logged.class);
        Checkpoint.requireFormat(logged.format());
        return logged.command();
    }

    @Override
    public long appliedIndex() {
        return applied.index();
    }

    @Override
    public void checkpoint(long index, Path folder) throws IOException {
        applied = new Position(applied.term(), index);
        for (Held held : prepared.values()) {
            for (SegmentFile segment : held.segments().values()) {
                GroupFiles.link(List.of(segment.segment().path()), folder);
            }
        }
        files.saveArriving(applied.term(), folder);
        Checkpoint.write(
                folder,
                new Checkpoint.Header(
                        index,
                        applied.term(),
                        state.tables().all().stream().map(TableVersion::table).toList(),
                        state.tables().shards().size(),
                        prepared.values().stream().map(Held::entry).toList(),
                        List.copyOf(decisions.values())),
                state);
    }

    @Override
    public void checkpointIsDurable() throws IOException {
        files.dropUsed(applied.term());
    }

    @Override
    public void restore(Path folder) throws IOException {
        close();
        Checkpoint.Header header = Checkpoint.read(folder, state, files);
        applied = new Position(header.term(), header.index());
        header.prepared().forEach(entry -> hold(entry, files.open(entry.changes().segments())));
        header.decisions().forEach(decision -> decisions.put(decision.transaction(), decision));
    }

    @Override
    public void leadershipLost() {
        state.endAllOpen();
    }

    @Override
    public void close() {
        state.clear();
        prepared.values().forEach(held -> held.segments().values().forEach(SegmentFile::release));
        prepared.clear();
        decisions.clear();
    }
}
