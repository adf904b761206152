package io.coppice.engine.inverted;

import io.coppice.engine.types.Bytes;
import java.nio.ByteBuffer;

/// Takes the tokens of a value. No token of a [Tokenizer] starts with another.
public interface TokenSink {
    void accept(Bytes token);

    default void accept(long hash) {
        accept(tokenOf(hash));
    }

    static Bytes tokenOf(long hash) {
        return Bytes.of(ByteBuffer.allocate(Long.BYTES).putLong(hash).array());
    }
}
