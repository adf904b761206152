package io.coppice.datanode.index;

import java.util.Arrays;

/// The entries from `low`, inclusive, to `high`, exclusive.
///
/// @param singleKey whether they all have the same key, so that bloom filters can rule files out
public record EntryRange(byte[] low, byte[] high, boolean singleKey) {
    public boolean isEmpty() {
        return Arrays.compareUnsigned(low, high) >= 0;
    }

    /// What is left when reading has got to a boundary.
    public EntryRange from(byte[] boundary, boolean backward) {
        return backward
                ? new EntryRange(low, boundary, singleKey)
                : new EntryRange(boundary, high, singleKey);
    }

    /// What is left when an entry has been read.
    public EntryRange past(byte[] entry, boolean backward) {
        return from(backward ? entry : successor(entry), backward);
    }

    /// What is left when an entry is the next to be read.
    public EntryRange startingAt(byte[] entry, boolean backward) {
        return from(backward ? successor(entry) : entry, backward);
    }

    /// The boundary at which reading starts.
    public byte[] start(boolean backward) {
        return backward ? high : low;
    }

    private static byte[] successor(byte[] entry) {
        return Arrays.copyOf(entry, entry.length + 1);
    }
}
