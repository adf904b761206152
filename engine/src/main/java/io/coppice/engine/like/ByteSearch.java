package io.coppice.engine.like;

import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import java.util.Arrays;

/// Finds bytes among bytes, eight positions at a time.
public final class ByteSearch {

    private ByteSearch() {}

    /// The first index from `from` at which `needle` lies wholly before `end`, or -1.
    public static int indexOf(byte[] array, int from, int end, Bytes needle) {
        int length = needle.length();
        if (length == 0) {
            return from <= end ? from : -1;
        }
        // Only places where both the first and the last byte agree are worth comparing.
        long first = ByteWords.repeat(needle.array()[needle.start()]);
        long last = ByteWords.repeat(needle.array()[needle.end() - 1]);
        int lastStart = end - length;
        int index = from;
        for (;
                index <= lastStart && index + length + Long.BYTES <= array.length;
                index += Long.BYTES) {
            long differences =
                    (ByteWords.at(array, index) ^ first)
                            | (ByteWords.at(array, index + length - 1) ^ last);
            for (long hits = ByteWords.zeros(differences); hits != 0; hits &= hits - 1) {
                int candidate = index + ByteWords.first(hits);
                if (candidate <= lastStart && liesAt(array, candidate, needle)) {
                    return candidate;
                }
            }
        }
        for (; index <= lastStart; index++) {
            if (liesAt(array, index, needle)) {
                return index;
            }
        }
        return -1;
    }

    public static boolean liesAt(byte[] array, int index, Bytes needle) {
        if (needle.length() < Long.BYTES) {
            return ByteWords.head(array, index, needle.length())
                    == ByteWords.head(needle.array(), needle.start(), needle.length());
        }
        if (needle.length() <= 2 * Long.BYTES) {
            int last = needle.length() - Long.BYTES;
            return ByteWords.at(array, index) == ByteWords.at(needle.array(), needle.start())
                    && ByteWords.at(array, index + last)
                            == ByteWords.at(needle.array(), needle.start() + last);
        }
        return Arrays.equals(
                array,
                index,
                index + needle.length(),
                needle.array(),
                needle.start(),
                needle.end());
    }
}
