package io.coppice.datanode.index;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;
import org.rocksdb.WriteBatch;

/// Stores the entries of one segment: few through the memtable, many as a file of their own.
interface EntryWriter {
    /// More than a flush of a write buffer has.
    int FILE_ENTRIES = 20_000;

    /// What they count for, in entries of a btree.
    int weight();

    void addTo(WriteBatch batch) throws RocksDBException;

    /// In their order.
    void addTo(SstFileWriter file) throws RocksDBException;

    /// @param drafts where a file can be written before RocksDB takes it over
    default void write(NativeStore database, RocksDB rocks, Path drafts) throws RocksDBException {
        if (weight() < FILE_ENTRIES) {
            try (WriteBatch batch = new WriteBatch()) {
                addTo(batch);
                rocks.write(database.options.write, batch);
            }
            return;
        }
        Path draft = drafts.resolve(UUID.randomUUID() + ".sst");
        try (SstFileWriter file =
                new SstFileWriter(database.options.environment, database.options.files)) {
            file.open(draft.toString());
            addTo(file);
            file.finish();
            rocks.ingestExternalFile(
                    database.entries, List.of(draft.toString()), database.options.ingestion);
        } finally {
            var _ = draft.toFile().delete();
        }
    }
}
