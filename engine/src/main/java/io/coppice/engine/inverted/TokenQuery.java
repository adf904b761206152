package io.coppice.engine.inverted;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Bytes;
import java.nio.ByteBuffer;
import java.util.List;

/// The tokens that a row must have to meet a condition. Rows that do not meet it may have them too.
public sealed interface TokenQuery {
    /// Some token that starts with `prefix`.
    ///
    /// @param index the oid of the index to ask, or zero while that is open
    /// @param whole whether the prefix is a token, and so the only one
    record Has(long index, Bytes prefix, boolean whole) implements TokenQuery {}

    record AtLeast(int count, List<TokenQuery> parts) implements TokenQuery {}

    static TokenQuery everyRow() {
        return new AtLeast(0, List.of());
    }

    static TokenQuery noRow() {
        return new AtLeast(1, List.of());
    }

    static TokenQuery has(Bytes token) {
        return new Has(0, token, true);
    }

    static TokenQuery has(long hash) {
        return has(TokenSink.tokenOf(hash));
    }

    static TokenQuery allOf(List<TokenQuery> parts) {
        List<TokenQuery> telling =
                parts.stream().filter(part -> !part.equals(everyRow())).distinct().toList();
        return telling.size() == 1 ? telling.getFirst() : new AtLeast(telling.size(), telling);
    }

    static TokenQuery anyOf(List<TokenQuery> parts) {
        return parts.contains(everyRow()) ? everyRow() : new AtLeast(1, parts);
    }

    /// This query, asked of one key of an index. There each token follows the number of its key.
    default TokenQuery of(long index, int key) {
        return switch (this) {
            case Has(_, Bytes prefix, boolean whole) -> {
                ByteBuffer stored =
                        ByteBuffer.allocate(1 + prefix.length())
                                .put((byte) key)
                                .put(prefix.toArray());
                yield new Has(index, Bytes.of(stored.array()), whole);
            }
            case AtLeast(int count, var parts) ->
                    new AtLeast(count, Lists.map(parts, part -> part.of(index, key)));
        };
    }
}
