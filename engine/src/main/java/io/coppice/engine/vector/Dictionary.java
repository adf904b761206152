package io.coppice.engine.vector;

import org.jspecify.annotations.Nullable;

/// The strings that codes stand for. It never changes, so work done on it can be kept by identity.
///
/// @param series if it is one of several that each begin with the entries of those before, what they have in common
public record Dictionary(BytesVector entries, int size, @Nullable DictionarySeries series) {
    public Dictionary(BytesVector entries, int size) {
        this(entries, size, null);
    }

    /// Whether a code that both have means the same in both.
    @SuppressWarnings("ReferenceEquality") // Both are known by their identity.
    public boolean agreesWith(@Nullable Dictionary other) {
        return other == this || (other != null && series != null && series == other.series);
    }
}
