package io.coppice.datanode.rows;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/// Row ids, for one thread. Most transactions have none or one in each set, which need no bitmap.
public final class IdSet {
    private @Nullable Long only;
    private @Nullable Roaring64NavigableMap many;

    /// Reads what [#toBytes] wrote.
    static IdSet of(byte[] bytes) {
        IdSet ids = new IdSet();
        try {
            ids.bitmap().deserializePortable(new DataInputStream(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ids;
    }

    public void add(long id) {
        if (only == null && many == null) {
            only = id;
        } else {
            bitmap().addLong(id);
        }
    }

    public boolean contains(long id) {
        return many != null ? many.contains(id) : only != null && only == id;
    }

    /// In rising order.
    public LongStream stream() {
        return bitmap().stream();
    }

    long[] lowest(int most) {
        if (many != null) {
            long[] ids = new long[most];
            int count = 0;
            for (LongIterator all = many.getLongIterator(); count < most && all.hasNext(); ) {
                ids[count++] = all.next();
            }
            return Arrays.copyOf(ids, count);
        }
        return only == null ? new long[0] : new long[] {only};
    }

    void forEach(LongConsumer action) {
        bitmap().forEach(action::accept);
    }

    long first() {
        return bitmap().first();
    }

    long last() {
        return bitmap().last();
    }

    IdSet copy() {
        IdSet copy = new IdSet();
        copy.only = only;
        if (many != null) {
            copy.bitmap().or(many);
        }
        return copy;
    }

    void removeAll(IdSet others) {
        bitmap().andNot(others.bitmap());
    }

    /// The portable form of a 64-bit Roaring bitmap.
    byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            bitmap().runOptimize();
            bitmap().serializePortable(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private Roaring64NavigableMap bitmap() {
        if (many == null) {
            many = new Roaring64NavigableMap(false, false);
            if (only != null) {
                many.addLong(only);
                only = null;
            }
        }
        return many;
    }
}
