package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlArray.Dimension;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Arrays and rows: the functions behind their syntax, and those that measure, join and search arrays.
public final class ArrayFunctions {
    private ArrayFunctions() {}

    /// `ARRAY[a, b]`.
    @SqlFunction(value = "array_of(variadic anyelement) anyarray", strict = false)
    public static SqlArray of(CallSite site, @Nullable Object[] elements) {
        return SqlArray.of(site.resultType().elementType(), Arrays.asList(elements));
    }

    /// `ARRAY[[a], [b]]`.
    @SqlFunction(value = "array_stack(variadic anyarray) anyarray", strict = false)
    public static SqlArray stack(CallSite site, @Nullable Object[] arrays) {
        SqlArray empty = SqlArray.of(site.resultType().elementType(), List.of());
        List<SqlArray> layers =
                Stream.of(arrays).map(array -> array == null ? empty : (SqlArray) array).toList();
        if (layers.stream().map(SqlArray::dimensions).distinct().count() > 1) {
            throw badSubscript(
                    "multidimensional arrays must have array expressions with matching dimensions");
        }
        return stacked(layers);
    }

    /// `ROW(a, b)`.
    @SqlFunction(value = "row_of(variadic any) record", strict = false)
    public static SqlRow row(CallSite site, @Nullable Object[] fields) {
        return SqlRow.anonymous(
                site.argumentTypes(), new ArrayList<@Nullable Object>(Arrays.asList(fields)));
    }

    @SqlFunction("array_subscript(anyarray, variadic int4) anyelement")
    public static @Nullable Object subscript(SqlArray array, Object[] subscripts) {
        if (subscripts.length != array.dimensions().size()) {
            return null;
        }
        long offset = 0;
        for (int i = 0; i < subscripts.length; i++) {
            Dimension dimension = array.dimensions().get(i);
            long index = (Long) subscripts[i] - dimension.lowerBound();
            if (index < 0 || index >= dimension.length()) {
                return null;
            }
            offset = offset * dimension.length() + index;
        }
        return array.elements().get((int) offset);
    }

    /// The catalogs' `name` counts its characters from zero.
    @SqlFunction("name_subscript(name, int4) char")
    public static Bytes subscriptOfName(Bytes name, long index) {
        return StringFunctions.substring(name, index + 1, 1);
    }

    /// @param bounds a lower and an upper one for each dimension; null is open
    @SqlFunction(value = "array_slice(anyarray, variadic int4) anyarray", strict = false)
    public static @Nullable SqlArray slice(@Nullable SqlArray array, @Nullable Object[] bounds) {
        if (array == null) {
            return null;
        }
        List<Integer> offsets =
                bounds.length > 2 * array.dimensions().size() ? List.of() : List.of(0);
        List<Dimension> dimensions = new ArrayList<>();
        for (Dimension whole : array.dimensions()) {
            int lower = 2 * dimensions.size();
            long from =
                    lower < bounds.length && bounds[lower] instanceof Long given
                            ? Math.max(0, given - whole.lowerBound())
                            : 0;
            long to =
                    lower < bounds.length && bounds[lower + 1] instanceof Long given
                            ? Math.min(whole.length(), given - whole.lowerBound() + 1)
                            : whole.length();
            offsets = offsetsWithin(offsets, whole, from, to);
            dimensions.add(new Dimension((int) (to - from), 1));
        }
        List<@Nullable Object> elements = new ArrayList<>();
        offsets.forEach(offset -> elements.add(array.elements().get(offset)));
        return new SqlArray(array.elementType(), elements, dimensions);
    }

    /// Extends each offset over the outer dimensions by a range of places in the next one.
    private static List<Integer> offsetsWithin(
            List<Integer> outer, Dimension next, long from, long to) {
        List<Integer> offsets = new ArrayList<>();
        for (int offset : outer) {
            for (long index = from; index < to; index++) {
                offsets.add(offset * next.length() + (int) index);
            }
        }
        return offsets;
    }

    @SqlFunction("cardinality(anyarray) int4")
    public static long cardinality(SqlArray array) {
        return array.elements().size();
    }

    @SqlFunction("array_ndims(anyarray) int4")
    public static @Nullable Long rank(SqlArray array) {
        return array.dimensions().isEmpty() ? null : Long.valueOf(array.dimensions().size());
    }

    @SqlFunction("array_dims(anyarray) text")
    public static @Nullable String bounds(SqlArray array) {
        return array.dimensions().isEmpty() ? null : array.bounds();
    }

    @SqlFunction("array_length(anyarray, int4) int4")
    public static @Nullable Long length(SqlArray array, long dimension) {
        return measure(array, dimension, Dimension::length);
    }

    @SqlFunction("array_lower(anyarray, int4) int4")
    public static @Nullable Long lower(SqlArray array, long dimension) {
        return measure(array, dimension, Dimension::lowerBound);
    }

    @SqlFunction("array_upper(anyarray, int4) int4")
    public static @Nullable Long upper(SqlArray array, long dimension) {
        return measure(array, dimension, Dimension::upperBound);
    }

    @SqlFunction(value = "array_append(anyarray, anyelement) anyarray", strict = false)
    @SqlFunction(value = "||(anyarray, anyelement) anyarray", strict = false)
    public static SqlArray append(
            CallSite site, @Nullable SqlArray array, @Nullable Object element) {
        return edited(site, array, elements -> elements.add(element));
    }

    @SqlFunction(value = "array_prepend(anyelement, anyarray) anyarray", strict = false)
    @SqlFunction(value = "||(anyelement, anyarray) anyarray", strict = false)
    public static SqlArray prepend(
            CallSite site, @Nullable Object element, @Nullable SqlArray array) {
        return edited(site, array, elements -> elements.addFirst(element));
    }

    @SqlFunction(value = "array_cat(anyarray, anyarray) anyarray", strict = false)
    @SqlFunction(value = "||(anyarray, anyarray) anyarray", strict = false)
    public static @Nullable SqlArray concatenate(
            @Nullable SqlArray left, @Nullable SqlArray right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        if (left.elements().isEmpty() || right.elements().isEmpty()) {
            return left.elements().isEmpty() ? right : left;
        }
        SqlArray first =
                left.dimensions().size() < right.dimensions().size()
                        ? stacked(List.of(left))
                        : left;
        SqlArray second =
                right.dimensions().size() < left.dimensions().size()
                        ? stacked(List.of(right))
                        : right;
        List<Dimension> dimensions = new ArrayList<>(first.dimensions());
        Dimension outer = dimensions.removeFirst();
        if (!dimensions.equals(second.dimensions().subList(1, second.dimensions().size()))) {
            throw badSubscript("cannot concatenate incompatible arrays");
        }
        dimensions.addFirst(
                new Dimension(
                        outer.length() + second.dimensions().getFirst().length(),
                        outer.lowerBound()));
        List<@Nullable Object> elements = new ArrayList<>(first.elements());
        elements.addAll(second.elements());
        return new SqlArray(left.elementType(), elements, dimensions);
    }

    @SqlFunction(value = "array_remove(anyarray, anyelement) anyarray", strict = false)
    public static @Nullable SqlArray remove(
            CallSite site, @Nullable SqlArray array, @Nullable Object unwanted) {
        return array == null
                ? null
                : edited(
                        site,
                        array,
                        elements -> elements.removeIf(element -> same(array, element, unwanted)));
    }

    @SqlFunction(value = "array_replace(anyarray, anyelement, anyelement) anyarray", strict = false)
    public static @Nullable SqlArray replace(
            @Nullable SqlArray array, @Nullable Object from, @Nullable Object to) {
        if (array == null) {
            return null;
        }
        List<@Nullable Object> elements = new ArrayList<>(array.elements());
        elements.replaceAll(element -> same(array, element, from) ? to : element);
        return new SqlArray(array.elementType(), elements, array.dimensions());
    }

    @SqlFunction("array_reverse(anyarray) anyarray")
    public static SqlArray reverse(SqlArray array) {
        return rearranged(array, Collections::reverse);
    }

    @SqlFunction("array_sort(anyarray, descending bool = false) anyarray")
    public static SqlArray sort(SqlArray array, boolean descending) {
        return sort(array, descending, descending);
    }

    @SqlFunction("array_sort(anyarray, descending bool, nulls_first bool) anyarray")
    public static SqlArray sort(SqlArray array, boolean descending, boolean nullsFirst) {
        Comparator<SqlArray> byValue =
                descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
        Comparator<SqlArray> byNullness =
                Comparator.comparing(
                        layer ->
                                array.dimensions().size() == 1
                                        && (layer.elements().getFirst() == null) != nullsFirst);
        return rearranged(array, layers -> layers.sort(byNullness.thenComparing(byValue)));
    }

    /// Changes the order of the members of the first dimension, each of which is given as an array.
    private static SqlArray rearranged(SqlArray array, Consumer<List<SqlArray>> change) {
        if (array.elements().isEmpty()) {
            return array;
        }
        int count = array.dimensions().getFirst().length();
        int size = array.elements().size() / count;
        List<SqlArray> layers =
                Lists.generate(
                        count,
                        i ->
                                SqlArray.of(
                                        array.elementType(),
                                        array.elements().subList(i * size, (i + 1) * size)));
        change.accept(layers);
        return new SqlArray(array.elementType(), concatenated(layers), array.dimensions());
    }

    private static List<@Nullable Object> concatenated(List<SqlArray> layers) {
        List<@Nullable Object> elements = new ArrayList<>();
        layers.forEach(layer -> elements.addAll(layer.elements()));
        return elements;
    }

    @SqlFunction("trim_array(anyarray, int4) anyarray")
    public static @Nullable SqlArray trim(SqlArray array, long count) {
        Dimension first =
                array.dimensions().isEmpty() ? new Dimension(0, 1) : array.dimensions().getFirst();
        if (count < 0 || count > first.length()) {
            throw badSubscript(
                    "number of elements to trim must be between 0 and " + first.length());
        }
        return slice(array, new @Nullable Object[] {null, first.upperBound() - count});
    }

    @SqlFunction(value = "array_fill(anyelement, int4[]) anyarray", strict = false)
    public static SqlArray fill(
            CallSite site, @Nullable Object element, @Nullable SqlArray lengths) {
        return fill(
                site,
                element,
                lengths,
                lengths == null ? null : lengths.map(SqlType.INT4, _ -> 1L));
    }

    @SqlFunction(value = "array_fill(anyelement, int4[], int4[]) anyarray", strict = false)
    public static SqlArray fill(
            CallSite site,
            @Nullable Object element,
            @Nullable SqlArray lengths,
            @Nullable SqlArray lowerBounds) {
        List<Integer> sizes = numbersOf(lengths);
        List<Integer> starts = numbersOf(lowerBounds);
        if (sizes.size() != starts.size()) {
            throw badSubscript("wrong number of array subscripts");
        }
        List<Dimension> dimensions =
                Lists.generate(sizes.size(), i -> new Dimension(sizes.get(i), starts.get(i)));
        int count = dimensions.isEmpty() ? 0 : 1;
        for (Dimension dimension : dimensions) {
            count = Errors.checkedSize((long) count * dimension.length() * Long.BYTES) / Long.BYTES;
        }
        return new SqlArray(
                site.resultType().elementType(),
                Collections.<@Nullable Object>nCopies(count, element),
                dimensions);
    }

    /// One for each dimension.
    private static List<Integer> numbersOf(@Nullable SqlArray array) {
        if (array == null || array.elements().stream().anyMatch(Objects::isNull)) {
            throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "dimension values cannot be null");
        }
        if (array.dimensions().size() > 1) {
            throw badSubscript("wrong number of array subscripts");
        }
        if (array.elements().size() > SqlArray.MAX_DIMENSIONS) {
            throw SqlArray.tooManyDimensions();
        }
        return Lists.map(Lists.only(array.elements(), Long.class), Long::intValue);
    }

    @SqlFunction(
            value = "array_position(anyarray, anyelement, start int4 = -2147483648) int4",
            strict = false)
    public static @Nullable Long position(
            @Nullable SqlArray array, @Nullable Object wanted, @Nullable Long start) {
        if (start == null) {
            throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "initial position must not be null");
        }
        return array == null
                ? null
                : subscriptsOf(array, wanted)
                        .filter(index -> index >= start)
                        .findFirst()
                        .orElse(null);
    }

    @SqlFunction(value = "array_positions(anyarray, anyelement) int4[]", strict = false)
    public static @Nullable SqlArray positions(@Nullable SqlArray array, @Nullable Object wanted) {
        return array == null
                ? null
                : SqlArray.of(SqlType.INT4, subscriptsOf(array, wanted).toList());
    }

    @SqlFunction("width_bucket(anyelement, anyarray) int4")
    public static long bucket(Object value, SqlArray thresholds) {
        if (thresholds.dimensions().size() > 1) {
            throw badSubscript("thresholds must be one-dimensional array");
        }
        if (thresholds.elements().stream().anyMatch(Objects::isNull)) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "thresholds array must not contain NULLs");
        }
        return thresholds.elements().stream()
                .takeWhile(
                        threshold ->
                                Values.compareNullsLast(thresholds.elementType(), threshold, value)
                                        <= 0)
                .count();
    }

    @SqlFunction("@>(anyarray, anyarray) bool")
    public static boolean contains(SqlArray whole, SqlArray part) {
        return part.elements().stream().allMatch(element -> has(whole, element));
    }

    @SqlFunction("<@(anyarray, anyarray) bool")
    public static boolean isContained(SqlArray part, SqlArray whole) {
        return contains(whole, part);
    }

    @SqlFunction("&&(anyarray, anyarray) bool")
    public static boolean overlaps(SqlArray left, SqlArray right) {
        return left.elements().stream().anyMatch(element -> has(right, element));
    }

    @SqlFunction(
            value = "array_to_string(anyarray, text, text = null) text",
            strict = false,
            volatility = STABLE)
    public static @Nullable String join(
            CallSite site,
            @Nullable SqlArray array,
            @Nullable String delimiter,
            @Nullable String nullText) {
        if (array == null || delimiter == null) {
            return null;
        }
        SqlType type = array.elementType();
        return array.elements().stream()
                .filter(element -> element != null || nullText != null)
                .map(
                        element ->
                                element == null
                                        ? nullText
                                        : type.toText(element, site.textContext()))
                .collect(Collectors.joining(delimiter));
    }

    @SqlFunction(value = "string_to_array(text, text, text = null) text[]", strict = false)
    public static @Nullable SqlArray split(
            @Nullable String text, @Nullable String delimiter, @Nullable String nullText) {
        if (text == null) {
            return null;
        }
        List<Bytes> parts =
                delimiter == null || text.isEmpty()
                        ? text.codePoints().mapToObj(Character::toString).map(Bytes::of).toList()
                        : StringFunctions.split(Bytes.of(text), Bytes.of(delimiter));
        return SqlArray.of(SqlType.TEXT, parts)
                .map(SqlType.TEXT, part -> part.toString().equals(nullText) ? null : part);
    }

    @SqlFunction(value = "string_to_table(text, text, text = null) setof text", strict = false)
    public static Iterator<@Nullable Object> splitToRows(
            @Nullable String text, @Nullable String delimiter, @Nullable String nullText) {
        SqlArray parts = split(text, delimiter, nullText);
        return parts == null ? Collections.emptyIterator() : unnest(parts);
    }

    @SqlFunction("unnest(anyarray) setof anyelement")
    public static Iterator<@Nullable Object> unnest(SqlArray array) {
        return array.elements().iterator();
    }

    @SqlFunction("_pg_expandarray(anyarray) setof (x anyelement, n int4)")
    public static Iterator<@Nullable Object[]> expand(SqlArray array) {
        return IntStream.range(0, array.elements().size())
                .<@Nullable Object[]>mapToObj(
                        i -> new @Nullable Object[] {array.elements().get(i), i + 1L})
                .iterator();
    }

    @SqlFunction("generate_subscripts(anyarray, int4) setof int4")
    public static PrimitiveIterator.OfLong subscripts(SqlArray array, long dimension) {
        return Series.integers(
                Objects.requireNonNullElse(lower(array, dimension), 1L),
                Objects.requireNonNullElse(upper(array, dimension), 0L));
    }

    /// Arrays of one shape as the layers of an array with one more dimension.
    static SqlArray stacked(List<SqlArray> layers) {
        List<Dimension> dimensions = new ArrayList<>(layers.getFirst().dimensions());
        dimensions.addFirst(new Dimension(layers.size(), 1));
        if (dimensions.size() > SqlArray.MAX_DIMENSIONS) {
            throw SqlArray.tooManyDimensions();
        }
        return new SqlArray(layers.getFirst().elementType(), concatenated(layers), dimensions);
    }

    static SqlError badSubscript(String message) {
        return SqlError.of(SqlState.ARRAY_SUBSCRIPT_ERROR, "%s", message);
    }

    private static @Nullable Long measure(
            SqlArray array, long dimension, ToIntFunction<Dimension> measure) {
        return dimension < 1 || dimension > array.dimensions().size()
                ? null
                : Long.valueOf(measure.applyAsInt(array.dimensions().get((int) dimension - 1)));
    }

    /// Changes a copy of an array of one dimension, which keeps its lower bound.
    private static SqlArray edited(
            CallSite site, @Nullable SqlArray array, Consumer<List<@Nullable Object>> edit) {
        if (array != null && array.dimensions().size() > 1) {
            throw SqlError.of(
                    SqlState.DATA_EXCEPTION, "argument must be empty or one-dimensional array");
        }
        List<@Nullable Object> elements =
                array == null ? new ArrayList<>() : new ArrayList<>(array.elements());
        int lowerBound =
                array == null || elements.isEmpty()
                        ? 1
                        : array.dimensions().getFirst().lowerBound();
        edit.accept(elements);
        return new SqlArray(
                site.resultType().elementType(),
                elements,
                List.of(new Dimension(elements.size(), lowerBound)));
    }

    private static Stream<Long> subscriptsOf(SqlArray array, @Nullable Object wanted) {
        if (array.dimensions().size() > 1) {
            throw SqlError.unsupported("searching for elements in multidimensional arrays");
        }
        return IntStream.range(0, array.elements().size())
                .filter(i -> same(array, array.elements().get(i), wanted))
                .mapToObj(i -> (long) i + array.dimensions().getFirst().lowerBound());
    }

    private static boolean has(SqlArray array, @Nullable Object wanted) {
        return wanted != null
                && array.elements().stream().anyMatch(element -> same(array, element, wanted));
    }

    private static boolean same(SqlArray array, @Nullable Object left, @Nullable Object right) {
        return Values.compareNullsLast(array.elementType(), left, right) == 0;
    }
}
