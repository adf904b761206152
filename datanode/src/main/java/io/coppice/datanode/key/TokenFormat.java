package io.coppice.datanode.key;

import io.coppice.catalog.model.Index;
import io.coppice.engine.inverted.TokenSink;
import io.coppice.engine.inverted.Tokenizer;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import java.util.stream.IntStream;

/// The inverted method.
///
///     key = keyNumber:u8 token
public record TokenFormat(Index index) implements IndexMethod {
    @Override
    public int[] appendKeys(Batch values, BytesBuilder keys) {
        Tokenizer[] tokenizers =
                index.keys().stream().map(Index.Key::tokenizer).toArray(Tokenizer[]::new);
        Appender sink = new Appender(keys);
        for (sink.row = 0; sink.row < values.size(); sink.row++) {
            for (sink.key = 0; sink.key < tokenizers.length; sink.key++) {
                Object value =
                        tokenizers[sink.key] == null ? null : values.column(sink.key).get(sink.row);
                if (value != null) {
                    tokenizers[sink.key].tokenize(value, sink);
                }
            }
        }
        return sink.owners.build().toArray();
    }

    private static final class Appender implements TokenSink {
        private final BytesBuilder keys;
        private final IntStream.Builder owners = IntStream.builder();
        private byte[] scratch = new byte[32];
        private int row;
        private int key;

        Appender(BytesBuilder keys) {
            this.keys = keys;
        }

        @Override
        public void accept(Bytes token) {
            if (token.length() >= scratch.length) {
                scratch = new byte[2 * token.length()];
            }
            scratch[0] = (byte) key;
            System.arraycopy(token.array(), token.start(), scratch, 1, token.length());
            keys.appendBytes(scratch, 0, 1 + token.length());
            owners.add(row);
        }
    }
}
