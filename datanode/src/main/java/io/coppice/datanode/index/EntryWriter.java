package io.coppice.datanode.index;

import io.coppice.datanode.key.SortedKeys;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;
import org.rocksdb.WriteBatch;

/// Stores the entries of one segment: few through the memtable, many as a file of their own.
record EntryWriter(NativeStore database, Keyspace space, SortedKeys keys) {
    /// More than a flush of a write buffer has.
    private static final int FILE_ENTRIES = 20_000;

    private static final byte[] NO_VALUE = {};

    /// @param drafts where a file can be written before RocksDB takes it over
    void write(RocksDB rocks, Path drafts) throws RocksDBException {
        if (keys.count() < FILE_ENTRIES) {
            writeBatch(rocks);
            return;
        }
        Path draft = drafts.resolve(UUID.randomUUID() + ".sst");
        try {
            writeFile(draft);
            rocks.ingestExternalFile(
                    database.entries, List.of(draft.toString()), database.options.ingestion);
        } finally {
            var _ = draft.toFile().delete();
        }
    }

    private void writeBatch(RocksDB rocks) throws RocksDBException {
        try (WriteBatch batch = new WriteBatch()) {
            for (int rank = 0; rank < keys.count(); rank++) {
                batch.put(space.entry(keys.view(rank), keys.id(rank)), NO_VALUE);
            }
            rocks.write(database.options.write, batch);
        }
    }

    private void writeFile(Path draft) throws RocksDBException {
        ByteBuffer entry = ByteBuffer.allocateDirect(256);
        ByteBuffer value = ByteBuffer.allocateDirect(1).limit(0);
        try (SstFileWriter file =
                new SstFileWriter(database.options.environment, database.options.files)) {
            file.open(draft.toString());
            for (int rank = 0; rank < keys.count(); rank++) {
                int bytes = Keyspace.entryBytes(keys.view(rank));
                if (bytes > entry.capacity()) {
                    entry = ByteBuffer.allocateDirect(2 * bytes);
                }
                // Versions of one row may share an entry.
                if (rank == 0 || keys.id(rank) != keys.id(rank - 1) || !keys.repeats(rank)) {
                    file.put(put(entry.clear(), rank).flip(), value);
                }
            }
            file.finish();
        }
    }

    private ByteBuffer put(ByteBuffer entry, int rank) {
        return space.putKey(entry, keys.view(rank)).putLong(keys.id(rank));
    }
}
