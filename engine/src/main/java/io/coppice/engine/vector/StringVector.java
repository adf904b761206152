package io.coppice.engine.vector;

import io.coppice.engine.types.Bytes;

/// Byte strings, plain or coded.
public sealed interface StringVector extends Vector permits BytesVector, DictionaryVector {
    /// A view of a row's bytes, valid only as long as the batch is.
    Bytes bytes(int row);

    @Override
    default Object value(int row) {
        return Bytes.of(bytes(row).toArray());
    }
}
