package io.coppice.engine.hash;

import io.coppice.engine.vector.Batch;
import java.util.List;
import java.util.stream.Stream;

/// Turns key columns into words for a [KeyIndex]. It belongs to one thread.
public final class KeyEncoder {
    private final List<Interner> interners;
    private final List<WordEncoder> columns;

    public KeyEncoder(int width) {
        this(Stream.generate(Interner::new).limit(width).toList());
    }

    private KeyEncoder(List<Interner> interners) {
        this.interners = interners;
        columns = interners.stream().map(WordEncoder::new).toList();
    }

    /// An encoder for another thread, which gives the same words. Neither may add afterwards.
    public KeyEncoder forLookups() {
        return new KeyEncoder(interners);
    }

    /// One array of words for each column, valid until the next call.
    ///
    /// @param add false if the keys are only to be looked up
    public long[][] encode(Batch keys, boolean add) {
        long[][] words = new long[keys.columns().length][];
        for (int column = 0; column < words.length; column++) {
            words[column] = columns.get(column).encode(keys.column(column), keys.size(), add);
        }
        return words;
    }

    public long retainedBytes() {
        long total = 0;
        for (Interner interner : interners) {
            total += interner.retainedBytes();
        }
        return total;
    }
}
