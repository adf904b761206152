package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An array of boxed values, the last subscript varying fastest. An empty array has no dimensions.
public record SqlArray(
        SqlType elementType, List<@Nullable Object> elements, List<Dimension> dimensions)
        implements Comparable<SqlArray> {
    public static final int MAX_DIMENSIONS = 6;

    public record Dimension(int length, int lowerBound) {
        public static Dimension between(long lower, long upper) {
            if (upper < lower) {
                throw SqlError.of(
                        SqlState.ARRAY_SUBSCRIPT_ERROR,
                        "upper bound cannot be less than lower bound");
            }
            if (lower < Integer.MIN_VALUE
                    || upper >= Integer.MAX_VALUE
                    || upper - lower >= Integer.MAX_VALUE) {
                throw SqlError.of(
                        SqlState.PROGRAM_LIMIT_EXCEEDED, "array bound is out of integer range");
            }
            return new Dimension((int) (upper - lower + 1), (int) lower);
        }

        public int upperBound() {
            return lowerBound + length - 1;
        }
    }

    public SqlArray(
            SqlType elementType, List<@Nullable Object> elements, List<Dimension> dimensions) {
        this.elementType = elementType;
        this.elements = elements;
        this.dimensions = elements.isEmpty() ? List.of() : List.copyOf(dimensions);
    }

    /// An array of one dimension that starts at 1.
    public static SqlArray of(
            SqlType elementType, Collection<? extends @Nullable Object> elements) {
        return new SqlArray(
                elementType,
                new ArrayList<@Nullable Object>(elements),
                List.of(new Dimension(elements.size(), 1)));
    }

    public static SqlError tooManyDimensions() {
        return SqlError.of(
                SqlState.PROGRAM_LIMIT_EXCEEDED,
                "number of array dimensions exceeds the maximum allowed (%d)",
                MAX_DIMENSIONS);
    }

    /// These elements in one dimension with another lower bound.
    public SqlArray startingAt(int lowerBound) {
        if (elements.isEmpty()) {
            return this;
        }
        List<Dimension> moved = new ArrayList<>(dimensions);
        moved.set(0, new Dimension(dimensions.getFirst().length(), lowerBound));
        return new SqlArray(elementType, elements, moved);
    }

    /// The bounds as text, such as `[1:2][0:3]`.
    public String bounds() {
        return dimensions.stream()
                .map(each -> "[" + each.lowerBound() + ":" + each.upperBound() + "]")
                .collect(Collectors.joining());
    }

    /// Converts each element, then joins the results one dimension at a time, innermost first.
    public <T> T fold(Function<@Nullable Object, T> convert, Function<List<T>, T> join) {
        List<T> level = elements.stream().map(convert).toList();
        for (Dimension dimension : dimensions.reversed()) {
            level =
                    level.stream()
                            .gather(Gatherers.windowFixed(dimension.length()))
                            .map(join)
                            .toList();
        }
        return level.isEmpty() ? join.apply(level) : level.getFirst();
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
