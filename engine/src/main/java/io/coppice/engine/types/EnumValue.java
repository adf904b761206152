package io.coppice.engine.types;

/// A label of an enumerated type. Only the label is stored, so labels may be added in any place.
public record EnumValue(long rank, String label) implements Comparable<EnumValue> {
    @Override
    public int compareTo(EnumValue other) {
        return Long.compare(rank, other.rank);
    }
}
