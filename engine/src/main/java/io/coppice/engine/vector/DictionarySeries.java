package io.coppice.engine.vector;

import io.coppice.engine.types.Hashes;
import java.util.Arrays;

/// What dictionaries have in common when each begins with the entries of those before. What it learns of an entry serves
/// every thread and every query that meets one of them.
public final class DictionarySeries {
    private final boolean distinct;
    private long[] hashes = {};
    private int hashed;
    private int longest;
    private int measured;

    /// @param distinct whether strings are seldom listed twice, so that a code can stand for its string
    public DictionarySeries(boolean distinct) {
        this.distinct = distinct;
    }

    public boolean isDistinct() {
        return distinct;
    }

    /// [Hashes#ofBytes] of each entry of one of its dictionaries. The caller must not change them.
    public synchronized long[] hashesOf(Dictionary dictionary) {
        BytesVector entries = dictionary.entries();
        if (hashes.length < dictionary.size()) {
            hashes = Arrays.copyOf(hashes, entries.starts().length);
        }
        for (; hashed < dictionary.size(); hashed++) {
            hashes[hashed] =
                    Hashes.ofBytes(
                            entries.data(), entries.starts()[hashed], entries.ends()[hashed]);
        }
        return hashes;
    }

    /// No entry of one of its dictionaries has more bytes than this.
    synchronized int longestOf(Dictionary dictionary) {
        BytesVector entries = dictionary.entries();
        for (; measured < dictionary.size(); measured++) {
            longest = Math.max(longest, entries.ends()[measured] - entries.starts()[measured]);
        }
        return longest;
    }
}
