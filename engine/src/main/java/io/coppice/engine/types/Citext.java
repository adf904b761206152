package io.coppice.engine.types;

import org.jspecify.annotations.Nullable;

/// Text that keeps its case, and is compared without it.
public final class Citext implements Comparable<Citext> {
    private final Bytes text;
    private final Bytes folded;

    public Citext(Bytes written) {
        text = Bytes.of(written.toArray());
        folded = fold(text);
    }

    /// As `lower` does. Shards and index keys are made from the result, so it is a stored format.
    private static Bytes fold(Bytes text) {
        for (byte each : text.array()) {
            if (each < 0 || (each >= 'A' && each <= 'Z')) {
                StringBuilder lower = new StringBuilder();
                text.toString()
                        .codePoints()
                        .map(Character::toLowerCase)
                        .forEach(lower::appendCodePoint);
                return Bytes.of(lower.toString());
            }
        }
        return text;
    }

    public Bytes text() {
        return text;
    }

    public Bytes folded() {
        return folded;
    }

    @Override
    public int compareTo(Citext other) {
        return folded.compareTo(other.folded);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Citext that && folded.equals(that.folded);
    }

    @Override
    public int hashCode() {
        return folded.hashCode();
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
