package io.coppice.engine.hash;

import io.coppice.engine.types.Hashes;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// [Hashes#ofBytes] for the rows of one column, computed once for each entry of a dictionary that grows.
public final class StringHashes {
    private final VectorBuffer buffer = new VectorBuffer();
    private @Nullable Dictionary dictionary;
    private long[] ofEntry = {};
    private int known;

    /// Valid until the next call. That of a null is arbitrary.
    public long[] of(StringVector strings, int count) {
        long[] hashes = buffer.longs(count);
        if (!(strings instanceof DictionaryVector coded) || coded.dictionary().series() == null) {
            hash(buffer.plain(strings, count), 0, count, hashes);
            return hashes;
        }
        known = coded.dictionary().agreesWith(dictionary) ? known : 0;
        dictionary = coded.dictionary();
        if (dictionary.size() > ofEntry.length) {
            ofEntry = Arrays.copyOf(ofEntry, 2 * dictionary.size());
        }
        hash(dictionary.entries(), known, dictionary.size(), ofEntry);
        known = Math.max(known, dictionary.size());
        for (int row = 0; row < count; row++) {
            hashes[row] = ofEntry[coded.codes()[row]];
        }
        return hashes;
    }

    private static void hash(BytesVector strings, int from, int to, long[] out) {
        for (int row = from; row < to; row++) {
            out[row] = Hashes.ofBytes(strings.data(), strings.starts()[row], strings.ends()[row]);
        }
    }
}
