package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;
import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.EnumType;
import io.coppice.engine.types.EnumValue;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.TypeNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Functions of the statement's environment, of nulls and of enums.
public final class GeneralFunctions {
    private GeneralFunctions() {}

    @SqlFunction(value = "current_database() name", volatility = STABLE)
    @SqlFunction(value = "current_catalog() name", volatility = STABLE)
    public static String database(CallSite site) {
        return site.environment().database();
    }

    @SqlFunction(value = "current_user() name", volatility = STABLE)
    @SqlFunction(value = "current_role() name", volatility = STABLE)
    public static String user(CallSite site) {
        return site.environment().user();
    }

    @SqlFunction(value = "num_nulls(variadic any) int4", strict = false)
    public static long countNulls(@Nullable Object[] values) {
        return Stream.of(values).filter(Objects::isNull).count();
    }

    @SqlFunction(value = "num_nonnulls(variadic any) int4", strict = false)
    public static long countOthers(@Nullable Object[] values) {
        return values.length - countNulls(values);
    }

    @SqlFunction(value = "enum_first(anyenum) anyenum", strict = false, volatility = STABLE)
    public static @Nullable EnumValue first(CallSite site, @Nullable Object unused) {
        return labels(site).stream().findFirst().map(label -> usable(site, label)).orElse(null);
    }

    @SqlFunction(value = "enum_last(anyenum) anyenum", strict = false, volatility = STABLE)
    public static @Nullable EnumValue last(CallSite site, @Nullable Object unused) {
        return labels(site).reversed().stream()
                .findFirst()
                .map(label -> usable(site, label))
                .orElse(null);
    }

    @SqlFunction(value = "enum_range(anyenum) anyarray", strict = false, volatility = STABLE)
    public static SqlArray range(CallSite site, @Nullable Object unused) {
        return range(site, null, null);
    }

    /// A null is the first or the last label.
    @SqlFunction(
            value = "enum_range(anyenum, anyenum) anyarray",
            strict = false,
            volatility = STABLE)
    public static SqlArray range(CallSite site, @Nullable EnumValue from, @Nullable EnumValue to) {
        List<EnumValue> within =
                Lists.filter(
                        labels(site),
                        label ->
                                (from == null || label.rank() >= from.rank())
                                        && (to == null || label.rank() <= to.rank()));
        return SqlArray.of(site.argumentType(0), Lists.map(within, label -> usable(site, label)));
    }

    private static EnumValue usable(CallSite site, EnumValue value) {
        return requireNonNull(site.argumentType(0).enumType())
                .valueOf(value.label(), site.textContext());
    }

    private static List<EnumValue> labels(CallSite site) {
        EnumType type = requireNonNull(site.argumentType(0).enumType());
        return type.labels().stream().map(type::valueOf).toList();
    }

    @SqlFunction(value = "array_shuffle(anyarray) anyarray", volatility = Volatility.VOLATILE)
    public static SqlArray shuffle(SqlArray array) {
        return array.elements().isEmpty()
                ? array
                : sample(array, array.dimensions().getFirst().length())
                        .startingAt(array.dimensions().getFirst().lowerBound());
    }

    @SqlFunction(value = "array_sample(anyarray, int4) anyarray", volatility = Volatility.VOLATILE)
    public static SqlArray sample(SqlArray array, long count) {
        int length = array.dimensions().isEmpty() ? 0 : array.dimensions().getFirst().length();
        if (count < 0 || count > length) {
            throw Errors.invalidArgument("sample size must be between 0 and %d", length);
        }
        if (count == 0) {
            return SqlArray.of(array.elementType(), List.of());
        }
        int width = array.elements().size() / length;
        List<Integer> slices = new ArrayList<>(Lists.range(0, length));
        Collections.shuffle(slices);
        List<@Nullable Object> drawn = new ArrayList<>();
        for (int slice : slices.subList(0, (int) count)) {
            drawn.addAll(array.elements().subList(slice * width, (slice + 1) * width));
        }
        List<SqlArray.Dimension> dimensions = new ArrayList<>(array.dimensions());
        dimensions.set(0, new SqlArray.Dimension((int) count, 1));
        return new SqlArray(array.elementType(), drawn, dimensions);
    }

    /// Whether a text is a value of a built-in type.
    @SqlFunction(value = "pg_input_is_valid(text, text) bool", volatility = STABLE)
    public static boolean isValid(CallSite site, Bytes text, String typeName) {
        SqlType type = checkableType(typeName).orElseThrow(() -> uncheckable(typeName));
        try {
            type.parse(text, site.textContext());
            return true;
        } catch (SqlError error) {
            if (error.state() == SqlState.FEATURE_NOT_SUPPORTED) {
                throw error;
            }
            return false;
        }
    }

    /// One whose values any node can check.
    public static Optional<SqlType> checkableType(String name) {
        return TypeNames.byName(name.toLowerCase(Locale.ROOT))
                .filter(GeneralFunctions::isCheckable);
    }

    private static boolean isCheckable(SqlType known) {
        return known.kind() != TypeKind.CHAR && !known.displayName().startsWith("reg");
    }

    private static SqlError uncheckable(String typeName) {
        return SqlError.unsupported("pg_input_is_valid for type \"%s\"", typeName);
    }
}
