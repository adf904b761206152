package io.coppice.datanode.index;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.key.PostingLists;
import io.coppice.engine.inverted.TokenQuery;
import io.coppice.engine.types.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.roaringbitmap.RoaringBitmap;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;
import org.rocksdb.WriteBatch;

/// The entries of an inverted index for one segment, or for a part of a large one.
///
///     entry = keyspace 3 segment:i64 key padding part:i64
///     value = the positions of the rows, as a Roaring bitmap
public record PostingEntries(Keyspace space, long segment, int part, PostingLists lists)
        implements EntryWriter {
    /// No key of a btree starts with it.
    private static final byte FIRST_BYTE = 3;

    private static final int POSTINGS_PER_ENTRY = 32;

    static final KeyRange ALL = KeyRange.startingWith(new byte[] {FIRST_BYTE});

    static KeyRange keysOf(long segment) {
        return KeyRange.startingWith(key(segment, Bytes.EMPTY));
    }

    static KeyRange keysOf(long segment, TokenQuery.Has token) {
        byte[] start = key(segment, token.prefix());
        return token.whole() ? KeyRange.only(start) : KeyRange.startingWith(start);
    }

    static long segmentOf(byte[] entry) {
        return ByteBuffer.wrap(entry).getLong(Keyspace.PREFIX_BYTES + 1);
    }

    static RoaringBitmap rowsOf(byte[] value) {
        RoaringBitmap rows = new RoaringBitmap();
        try {
            rows.deserialize(ByteBuffer.wrap(value));
        } catch (IOException e) {
            throw new DamagedStore("a posting list cannot be read: " + e.getMessage());
        }
        return rows;
    }

    private static byte[] key(long segment, Bytes token) {
        return ByteBuffer.allocate(1 + Long.BYTES + token.length())
                .put(FIRST_BYTE)
                .putLong(segment)
                .put(token.array(), token.start(), token.length())
                .array();
    }

    /// About what they take on disk.
    public long sizeBytes() {
        return 32L * lists.count() + 2L * lists.postings();
    }

    byte[] entry(int rank) {
        return space.entry(Bytes.of(key(segment, lists.token(rank))), part);
    }

    byte[] value(int rank) {
        RoaringBitmap rows = lists.rows(rank);
        ByteBuffer value = ByteBuffer.allocate(rows.serializedSizeInBytes());
        rows.serialize(value);
        return value.array();
    }

    @Override
    public int weight() {
        return lists.count() + lists.postings() / POSTINGS_PER_ENTRY;
    }

    @Override
    public void addTo(WriteBatch batch) throws RocksDBException {
        for (int rank = 0; rank < lists.count(); rank++) {
            batch.put(entry(rank), value(rank));
        }
    }

    @Override
    public void addTo(SstFileWriter file) throws RocksDBException {
        for (int rank = 0; rank < lists.count(); rank++) {
            file.put(entry(rank), value(rank));
        }
    }
}
