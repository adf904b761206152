package io.coppice.datanode.rows;

import io.coppice.datanode.index.Keyspace;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BytesBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

    /// In the order of the entries.
    List<Match> resolve(List<byte[]> entries, Predicate<? super StoredRow> wanted) {
        List<Version> candidates = new ArrayList<>();
        int[] entryOf = new int[entries.size()];
        for (int entry = 0; entry < entries.size(); entry++) {
            int before = candidates.size();
            addVersions(Keyspace.rowIdOf(entries.get(entry)), wanted, candidates);
            if (candidates.size() > entryOf.length) {
                entryOf = Arrays.copyOf(entryOf, 2 * candidates.size());
            }
            Arrays.fill(entryOf, before, candidates.size(), entry);
        }
        return candidates.isEmpty() ? List.of() : compareKeys(entries, candidates, entryOf);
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

    private List<Match> compareKeys(List<byte[]> entries, List<Version> candidates, int[] entryOf) {
        if (fetcher == null || encoder == null) {
            fetcher = new RowFetcher(index.inputs());
            encoder = new IndexKeyEncoder(index);
        }
        BytesBuilder keys = new BytesBuilder(SqlType.BYTEA);
        int[] owners = encoder.appendLeniently(fetcher.fetch(candidates), keys);
        List<Match> matches = new ArrayList<>(owners.length);
        for (int key = 0; key < owners.length; key++) {
            int entry = entryOf[owners[key]];
            if (Keyspace.hasKey(entries.get(entry), keys.bytes(key))) {
                matches.add(
                        new Match(entry, (StoredRow) candidates.get(owners[key]), keys.bytes(key)));
            }
        }
        return matches;
    }
}
