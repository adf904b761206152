package io.coppice.engine.hash;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.StringVector;

/// Numbers the strings of one key column in the order that they first appear, a null too.
interface StringNumbering {
    /// @param add whether to number new values; otherwise they are [StringIndex#ABSENT]
    void number(StringVector strings, int count, boolean add, int[] numbers);

    /// The values so far, by their numbers.
    StringVector values(SqlType type);

    int size();

    long retainedBytes();
}
