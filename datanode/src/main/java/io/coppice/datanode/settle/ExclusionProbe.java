package io.coppice.datanode.settle;

import io.coppice.datanode.key.TokenSearch;
import io.coppice.datanode.rows.BufferChunk;
import io.coppice.datanode.rows.IndexKeyEncoder;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.StoredRow;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.Violations;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.inverted.TokenQuery;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Looks in one shard for rows that conflict with new ones under an exclusion constraint.
///
/// Each writer stores its rows before it looks, so of two that conflict at least one finds the other, and waits for it.
final class ExclusionProbe {
    private final GroupAccess access;
    private final PeerMessages.CheckExclusion request;
    private final TableVersion definition;
    private final Shard shard;
    private final IndexLayout index;
    private final ExclusionKeys keys;
    private final TokenQuery query;
    private final RowFetcher fetcher;
    private final IndexKeyEncoder encoder;

    ExclusionProbe(GroupAccess access, PeerMessages.CheckExclusion request) {
        this.access = access;
        this.request = request;
        definition = access.definition(request.target().table());
        shard = definition.shardAt(request.target().shardIndex());
        index = definition.layout().index(request.index());
        keys = new ExclusionKeys(index.index(), request.keys());
        query = keys.query(index.oid());
        fetcher = new RowFetcher(index.inputs());
        encoder = new IndexKeyEncoder(index);
    }

    /// @throws SqlError 23P01 if there is such a row
    void run() {
        for (GroupAccess.LockConflict conflict; (conflict = attempt()) != null; ) {
            access.await(conflict);
        }
    }

    /// The shard is held only to take its rows, and to judge those that seem to conflict.
    private GroupAccess.@Nullable LockConflict attempt() {
        Map<RowSet, GroupAccess.LockConflict> others = new LinkedHashMap<>();
        ShardWrites own = access.findWrites(shard);
        try (RowSet committed = shard.exclusively(() -> takeRows(own, others));
                RowSet added = own == null ? null : own.rows().acquire()) {
            if (added != null) {
                conflicting(added)
                        .filter(version -> !version.isDead())
                        .findFirst()
                        .ifPresent(this::fail);
            }
            for (var other : others.entrySet()) {
                // Even a dead row of theirs counts, since they may roll back to a savepoint.
                if (conflicting(other.getKey()).findAny().isPresent()) {
                    return other.getValue();
                }
            }
            return conflicting(committed)
                    .map(Version::id)
                    .filter(id -> own == null || !own.deleted().contains(id))
                    .flatMap(
                            id ->
                                    Stream.ofNullable(
                                            shard.<GroupAccess.@Nullable LockConflict>exclusively(
                                                    () -> judge(id, own))))
                    .findFirst()
                    .orElse(null);
        } finally {
            others.keySet().forEach(RowSet::close);
        }
    }

    private RowSet takeRows(
            @Nullable ShardWrites own, Map<RowSet, GroupAccess.LockConflict> others) {
        for (ShardWrites writer : shard.writers()) {
            RowSet rows = writer.equals(own) ? null : writer.rows().tryAcquire();
            if (rows != null) {
                others.put(rows, new GroupAccess.LockConflict(writer.transaction()));
            }
        }
        return shard.rows().acquire();
    }

    /// Looks at a committed row as it is now, since it may have got a new version with the same key.
    private GroupAccess.@Nullable LockConflict judge(long id, @Nullable ShardWrites own) {
        Version live = shard.rows().current().live(id);
        if (live == null || rivalOf(fetcher.fetch(live), id) == null) {
            return null;
        }
        for (ShardWrites writer : shard.writers()) {
            if (!writer.equals(own) && writer.deleted().contains(id)) {
                return new GroupAccess.LockConflict(writer.transaction());
            }
        }
        fail(live);
        return null;
    }

    private void fail(Version stored) {
        @Nullable Object[] inputs = fetcher.fetch(stored);
        throw Violations.excluded(
                definition.table(),
                index.index(),
                Objects.requireNonNull(rivalOf(inputs, stored.id())).values(),
                Objects.requireNonNull(keyOf(inputs)),
                request.building());
    }

    /// The versions, live or dead, that conflict with a new row.
    private Stream<Version> conflicting(RowSet rows) {
        return candidates(rows)
                .gather(Gatherers.windowFixed(Batch.TARGET_ROWS))
                .flatMap(some -> conflicting(some).stream());
    }

    private List<Version> conflicting(List<Version> versions) {
        access.cancellation().check();
        Batch inputs = fetcher.fetch(versions);
        List<Version> found = new ArrayList<>();
        for (int row = 0; row < versions.size(); row++) {
            if (rivalOf(inputs.row(row), versions.get(row).id()) != null) {
                found.add(versions.get(row));
            }
        }
        return found;
    }

    private ExclusionKeys.@Nullable NewRow rivalOf(@Nullable Object[] inputs, long id) {
        List<Object> key = keyOf(inputs);
        return key == null ? null : keys.conflictWith(key, request.ownShard() ? id : 0);
    }

    /// A key can only fail for a version that had died before the constraint was made.
    private @Nullable List<Object> keyOf(@Nullable Object[] inputs) {
        try {
            return ExclusionKeys.withoutNulls(encoder.keyValuesOf(inputs));
        } catch (SqlError _) {
            return null;
        }
    }

    private Stream<Version> candidates(RowSet rows) {
        List<Stream<? extends Version>> parts = new ArrayList<>();
        for (Run run : rows.runs()) {
            RoaringBitmap found = TokenSearch.find(query, token -> run.rowsWith(index, token));
            parts.add(
                    positions(found, run.segment().rowCount())
                            .mapToObj(position -> new StoredRow(run, position)));
        }
        for (BufferChunk.Prefix chunk : rows.buffer().chunks()) {
            RoaringBitmap found =
                    TokenSearch.find(query, token -> chunk.rowsWith(index, token.prefix()));
            parts.add(positions(found, chunk.rows().size()).mapToObj(chunk.rows()::get));
        }
        return parts.stream().flatMap(part -> part);
    }

    private static IntStream positions(@Nullable RoaringBitmap found, int all) {
        return found == null ? IntStream.range(0, all) : found.stream();
    }
}
