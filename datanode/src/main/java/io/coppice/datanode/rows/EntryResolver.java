package io.coppice.datanode.rows;

import io.coppice.datanode.index.Keyspace;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BytesBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Finds the versions that index entries stand for, for one thread.
///
/// An entry says only that some version of a row has had a key. It may be out of date, or belong to
/// another transaction, so each version's own key is compared with it.
final class EntryResolver {
    /// @param entry the place of its entry among those that were given
    record Match(int entry, StoredRow version, Bytes key) {}

    private final RunSet runs;
    private final IndexLayout index;
    private @Nullable RowFetcher fetcher;
    private @Nullable IndexKeyEncoder encoder;

    EntryResolver(RunSet runs, IndexLayout index) {
        this.runs = runs;
        this.index = index;
    }

    /// In the order of the entries. A hot row has many entries and as many versions, so only its first entry
    /// looks for them.
    List<Match> resolve(List<byte[]> entries, Predicate<? super StoredRow> wanted) {
        List<Version> candidates = new ArrayList<>();
        int[] entryOf = new int[entries.size()];
        Set<Long> rows = HashSet.newHashSet(entries.size());
        Map<ByteBuffer, Integer> later = new HashMap<>(0);
        for (int entry = 0; entry < entries.size(); entry++) {
            long id = Keyspace.rowIdOf(entries.get(entry));
            if (!rows.add(id)) {
                later.put(ByteBuffer.wrap(entries.get(entry)), entry);
                continue;
            }
            int before = candidates.size();
            addVersions(id, wanted, candidates);
            if (candidates.size() > entryOf.length) {
                entryOf = Arrays.copyOf(entryOf, 2 * candidates.size());
            }
            Arrays.fill(entryOf, before, candidates.size(), entry);
        }
        return candidates.isEmpty() ? List.of() : compareKeys(entries, later, candidates, entryOf);
    }

    private void addVersions(long id, Predicate<? super StoredRow> wanted, List<Version> versions) {
        for (Run run : runs.near(id)) {
            for (int position : run.positionsOf(id)) {
                StoredRow version = new StoredRow(run, position);
                if (wanted.test(version)) {
                    versions.add(version);
                }
            }
        }
    }

    /// @param later the places of the entries that are not their row's first
    /// @param entryOf for each candidate, the place of its row's first entry
    private List<Match> compareKeys(
            List<byte[]> entries,
            Map<ByteBuffer, Integer> later,
            List<Version> candidates,
            int[] entryOf) {
        if (fetcher == null || encoder == null) {
            fetcher = new RowFetcher(index.inputs());
            encoder = new IndexKeyEncoder(index);
        }
        BytesBuilder keys = new BytesBuilder(SqlType.BYTEA);
        int[] owners = encoder.appendLeniently(fetcher.fetch(candidates), keys);
        List<Match> matches = new ArrayList<>(owners.length);
        for (int key = 0; key < owners.length; key++) {
            Bytes own = keys.bytes(key);
            int entry = entryOf[owners[key]];
            if (!Keyspace.hasKey(entries.get(entry), own)) {
                entry =
                        later.getOrDefault(
                                ByteBuffer.wrap(Keyspace.withKey(entries.get(entry), own)), -1);
            }
            if (entry >= 0) {
                matches.add(new Match(entry, (StoredRow) candidates.get(owners[key]), own));
            }
        }
        if (!later.isEmpty()) {
            matches.sort(Comparator.comparingInt(Match::entry));
        }
        return matches;
    }
}
