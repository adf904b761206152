package io.coppice.datanode.index;

import io.coppice.datanode.key.SortedKeys;
import java.nio.ByteBuffer;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;
import org.rocksdb.WriteBatch;

/// The entries of a btree for one segment.
record KeyEntries(Keyspace space, SortedKeys keys) implements EntryWriter {
    private static final byte[] NO_VALUE = {};

    @Override
    public int weight() {
        return keys.count();
    }

    @Override
    public void addTo(WriteBatch batch) throws RocksDBException {
        for (int rank = 0; rank < keys.count(); rank++) {
            batch.put(space.entry(keys.view(rank), keys.id(rank)), NO_VALUE);
        }
    }

    @Override
    public void addTo(SstFileWriter file) throws RocksDBException {
        ByteBuffer entry = ByteBuffer.allocateDirect(256);
        ByteBuffer value = ByteBuffer.allocateDirect(1).limit(0);
        for (int rank = 0; rank < keys.count(); rank++) {
            int bytes = Keyspace.entryBytes(keys.view(rank));
            if (bytes > entry.capacity()) {
                entry = ByteBuffer.allocateDirect(2 * bytes);
            }
            // Versions of one row may share an entry.
            if (rank == 0 || keys.id(rank) != keys.id(rank - 1) || !keys.repeats(rank)) {
                space.putKey(entry.clear(), keys.view(rank)).putLong(keys.id(rank));
                file.put(entry.flip(), value);
            }
        }
    }
}
