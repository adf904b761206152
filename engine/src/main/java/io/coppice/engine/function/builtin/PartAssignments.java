package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What `SET column[subscript] = value` does.
public final class PartAssignments {
    /// A place in an object's or an array's padding takes at least a reference.
    private static final int BYTES_PER_PLACE = 8;

    private PartAssignments() {}

    /// An array of one dimension grows to reach the place, with nulls between.
    @SqlFunction(
            value = "array_assign(anyarray, anyelement, variadic int4) anyarray",
            strict = false,
            internal = true)
    public static SqlArray inArray(
            CallSite site,
            @Nullable SqlArray array,
            @Nullable Object element,
            @Nullable Object[] subscripts) {
        int[] place =
                Stream.of(subscripts)
                        .mapToInt(subscript -> ((Long) present(subscript, "array")).intValue())
                        .toArray();
        if (place.length > SqlArray.MAX_DIMENSIONS) {
            throw SqlArray.tooManyDimensions();
        }
        if (array == null || array.elements().isEmpty()) {
            return new SqlArray(
                    site.resultType().elementType(),
                    Collections.singletonList(element),
                    Arrays.stream(place)
                            .mapToObj(index -> new SqlArray.Dimension(1, index))
                            .toList());
        }
        if (place.length != array.dimensions().size()) {
            throw ArrayFunctions.badSubscript("wrong number of array subscripts");
        }
        SqlArray grown = place.length == 1 ? reaching(array, place[0]) : array;
        int offset = 0;
        for (int i = 0; i < place.length; i++) {
            SqlArray.Dimension dimension = grown.dimensions().get(i);
            if (place[i] < dimension.lowerBound() || place[i] > dimension.upperBound()) {
                throw ArrayFunctions.badSubscript("array subscript out of range");
            }
            offset = offset * dimension.length() + (place[i] - dimension.lowerBound());
        }
        SqlArray changed =
                new SqlArray(
                        array.elementType(), new ArrayList<>(grown.elements()), grown.dimensions());
        changed.elements().set(offset, element);
        return changed;
    }

    /// The slice takes the first elements of `source`, whatever its shape.
    ///
    /// @param bounds a lower and an upper one for each of the first dimensions; null is the array's own
    @SqlFunction(
            value = "array_assign_slice(anyarray, anyarray, variadic int4) anyarray",
            strict = false,
            internal = true)
    public static @Nullable SqlArray inSlice(
            @Nullable SqlArray array, @Nullable SqlArray source, @Nullable Object[] bounds) {
        if (source == null) {
            return array;
        }
        List<SqlArray.Dimension> own = array == null ? List.of() : array.dimensions();
        List<SqlArray.Dimension> slice = sliceOf(own, bounds);
        if (slice.stream().mapToDouble(SqlArray.Dimension::length).reduce(1, (a, b) -> a * b)
                > source.elements().size()) {
            throw ArrayFunctions.badSubscript("source array too small");
        }
        SqlArray grown = array;
        if (grown == null || own.isEmpty()) {
            int count =
                    slice.stream().mapToInt(SqlArray.Dimension::length).reduce(1, (a, b) -> a * b);
            return new SqlArray(
                    source.elementType(),
                    new ArrayList<>(source.elements().subList(0, count)),
                    slice);
        }
        if (own.size() == 1) {
            grown =
                    reaching(
                            reaching(grown, slice.getFirst().lowerBound()),
                            slice.getFirst().upperBound());
        }
        List<@Nullable Object> elements = new ArrayList<>(grown.elements());
        Iterator<@Nullable Object> given = source.elements().iterator();
        offsetsOf(slice, grown.dimensions()).forEach(offset -> elements.set(offset, given.next()));
        return new SqlArray(grown.elementType(), elements, grown.dimensions());
    }

    private static List<SqlArray.Dimension> sliceOf(
            List<SqlArray.Dimension> own, @Nullable Object[] bounds) {
        int given = bounds.length / 2;
        if (given > SqlArray.MAX_DIMENSIONS) {
            throw SqlArray.tooManyDimensions();
        }
        if (own.isEmpty() && Arrays.asList(bounds).contains(null)) {
            throw ArrayFunctions.badSubscript("array slice subscript must provide both boundaries");
        }
        if (!own.isEmpty() && given > own.size()) {
            throw ArrayFunctions.badSubscript("wrong number of array subscripts");
        }
        List<SqlArray.Dimension> slice = new ArrayList<>();
        for (int i = 0; i < Math.max(given, own.size()); i++) {
            long lower =
                    i < given && bounds[2 * i] instanceof Long bound
                            ? bound
                            : own.get(i).lowerBound();
            long upper =
                    i < given && bounds[2 * i + 1] instanceof Long bound
                            ? bound
                            : own.get(i).upperBound();
            slice.add(SqlArray.Dimension.between(lower, upper));
        }
        return slice;
    }

    private static IntStream offsetsOf(
            List<SqlArray.Dimension> slice, List<SqlArray.Dimension> whole) {
        IntStream offsets = IntStream.of(0);
        for (int i = 0; i < whole.size(); i++) {
            SqlArray.Dimension part = slice.get(i);
            SqlArray.Dimension all = whole.get(i);
            if (part.lowerBound() < all.lowerBound() || part.upperBound() > all.upperBound()) {
                throw ArrayFunctions.badSubscript("array subscript out of range");
            }
            int skipped = part.lowerBound() - all.lowerBound();
            offsets =
                    offsets.map(outer -> outer * all.length() + skipped)
                            .flatMap(first -> IntStream.range(first, first + part.length()));
        }
        return offsets;
    }

    private static SqlArray reaching(SqlArray array, int index) {
        SqlArray.Dimension old = array.dimensions().getFirst();
        List<@Nullable Object> elements = new ArrayList<>();
        elements.addAll(Collections.nCopies(padding((long) old.lowerBound() - index), null));
        elements.addAll(array.elements());
        elements.addAll(Collections.nCopies(padding((long) index - old.upperBound()), null));
        return SqlArray.of(array.elementType(), elements)
                .startingAt(Math.min(index, old.lowerBound()));
    }

    /// Containers that are missing on the way are made: an array for a number, else an object.
    @SqlFunction(
            value = "jsonb_assign(jsonb, jsonb, variadic any) jsonb",
            strict = false,
            internal = true)
    public static Jsonb inJson(
            @Nullable Jsonb document, @Nullable Jsonb part, @Nullable Object[] subscripts) {
        return withPart(
                document,
                part == null ? new Jsonb.JsonNull() : part,
                Stream.of(subscripts).map(subscript -> present(subscript, "jsonb")).toList(),
                0);
    }

    private static Jsonb withPart(
            @Nullable Jsonb container, Jsonb part, List<Object> path, int level) {
        if (level == path.size()) {
            return part;
        }
        Bytes key = Bytes.of(path.get(level).toString());
        Optional<Long> index = JsonbOperators.index(key);
        return switch (container) {
            case null ->
                    withPart(
                            index.isPresent() && (level > 0 || path.get(level) instanceof Long)
                                    ? new Jsonb.JsonArray(List.of())
                                    : new Jsonb.JsonObject(Jsonb.JsonObject.newFields()),
                            part,
                            path,
                            level);
            case Jsonb.JsonObject(var old) -> {
                NavigableMap<Bytes, Jsonb> fields = new TreeMap<>(old);
                fields.put(key, withPart(old.get(key), part, path, level + 1));
                yield new Jsonb.JsonObject(fields);
            }
            case Jsonb.JsonArray(var old) -> {
                long given = index.orElseThrow(() -> notAnIndex(level, key));
                int place = (int) (given < 0 ? given + old.size() : given);
                if (place < 0) {
                    throw Errors.invalidArgument(
                            "path element at position %d is out of range: %d", level + 1, given);
                }
                List<Jsonb> elements = new ArrayList<>(old);
                elements.addAll(
                        Collections.nCopies(
                                padding(place + 1L - old.size()), new Jsonb.JsonNull()));
                elements.set(
                        place,
                        withPart(
                                place < old.size() ? old.get(place) : null, part, path, level + 1));
                yield new Jsonb.JsonArray(elements);
            }
            default ->
                    throw Errors.invalidArgument("cannot replace existing key")
                            .detail(
                                    "The path assumes key is a composite object, but it is a scalar value.");
        };
    }

    private static SqlError notAnIndex(int level, Bytes key) {
        return SqlError.of(
                SqlState.INVALID_TEXT_REPRESENTATION,
                "path element at position %d is not an integer: \"%s\"",
                level + 1,
                key);
    }

    private static int padding(long places) {
        return Errors.checkedSize(places * BYTES_PER_PLACE) / BYTES_PER_PLACE;
    }

    private static Object present(@Nullable Object subscript, String container) {
        if (subscript == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED,
                    "%s subscript in assignment must not be null",
                    container);
        }
        return subscript;
    }
}
