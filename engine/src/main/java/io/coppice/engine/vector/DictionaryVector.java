package io.coppice.engine.vector;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// Byte strings as codes into a dictionary.
public record DictionaryVector(
        SqlType type, Dictionary dictionary, int[] codes, boolean @Nullable [] nulls)
        implements StringVector {
    @Override
    public DictionaryVector withType(SqlType other) {
        return new DictionaryVector(other, dictionary, codes, nulls);
    }

    @Override
    public Bytes bytes(int row) {
        return dictionary.entries().bytes(codes[row]);
    }
}
