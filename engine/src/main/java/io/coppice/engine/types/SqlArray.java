package io.coppice.engine.types;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An array of boxed values, the last subscript varying fastest. An empty array has no dimensions.
public record SqlArray(
        SqlType elementType, List<@Nullable Object> elements, List<Dimension> dimensions)
        implements Comparable<SqlArray> {
    public static final int MAX_DIMENSIONS = 6;

    public record Dimension(int length, int lowerBound) {
        public int upperBound() {
            return lowerBound + length - 1;
        }
    }

    public SqlArray {
        dimensions = elements.isEmpty() ? List.of() : List.copyOf(dimensions);
    }

    /// An array of one dimension that starts at 1.
    public static SqlArray of(
            SqlType elementType, Collection<? extends @Nullable Object> elements) {
        return new SqlArray(
                elementType,
                new ArrayList<@Nullable Object>(elements),
                List.of(new Dimension(elements.size(), 1)));
    }

    /// An array of the same shape with other elements.
    public SqlArray map(SqlType newElementType, Function<Object, @Nullable Object> mapper) {
        List<@Nullable Object> mapped = new ArrayList<>(elements.size());
        for (Object element : elements) {
            mapped.add(element == null ? null : mapper.apply(element));
        }
        return new SqlArray(newElementType, mapped, dimensions);
    }

    @Override
    public int compareTo(SqlArray other) {
        for (int i = 0; i < Math.min(elements.size(), other.elements.size()); i++) {
            int order =
                    Values.compareNullsLast(elementType, elements.get(i), other.elements.get(i));
            if (order != 0) {
                return order;
            }
        }
        return Arrays.compare(shape(), other.shape());
    }

    private int[] shape() {
        return Stream.of(
                        IntStream.of(elements.size(), dimensions.size()),
                        dimensions.stream().mapToInt(Dimension::length),
                        dimensions.stream().mapToInt(Dimension::lowerBound))
                .flatMapToInt(part -> part)
                .toArray();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SqlArray that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (Object element : elements) {
            hash = 31 * hash + Values.hash(elementType, element);
        }
        return hash;
    }
}
