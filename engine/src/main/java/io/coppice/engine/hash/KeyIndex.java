package io.coppice.engine.hash;

/// Numbers distinct keys from zero. Any thread may look up once it no longer changes.
public sealed interface KeyIndex permits HashIndex, BitmapIndex {
    int MISSING = -1;

    int size();

    /// Writes each key's number, or [#MISSING], into `numbers`.
    void find(long[][] words, int count, int[] numbers);

    long retainedBytes();
}
