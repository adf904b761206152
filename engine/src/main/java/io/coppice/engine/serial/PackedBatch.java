package io.coppice.engine.serial;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchCodec;
import java.util.List;

/// A batch as it is written to messages and files.
@Stored(fields = "types values")
record PackedBatch(List<SqlType> types, byte[] values) {
    static PackedBatch of(Batch batch) {
        return new PackedBatch(batch.types(), BatchCodec.encode(batch));
    }

    Batch unpack() {
        return BatchCodec.decode(types, values);
    }
}
