package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.CastContext.ASSIGNMENT;
import static io.coppice.engine.function.CastContext.EXPLICIT;
import static io.coppice.engine.function.Volatility.STABLE;
import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Modifiers;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.TypeVersions;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Casts among numbers, strings and arrays, and those that go through a value's text form.
public final class Casts {
    private static final double LONG_LIMIT = 0x1p63;

    private Casts() {}

    @SqlCast(value = "int2 -> int4, int8", monotonic = true)
    @SqlCast(value = "int4 -> int8", monotonic = true)
    @SqlCast("oid, regclass, regtype, regproc, regprocedure, regnamespace, regrole -> oid")
    @SqlCast("oid -> regclass, regtype, regproc, regprocedure, regnamespace, regrole")
    @SqlCast("regproc, regprocedure -> regproc, regprocedure")
    @SqlCast(
            value = "oid, regclass, regtype, regproc, regprocedure, regnamespace, regrole -> int8",
            context = ASSIGNMENT)
    @SqlCast("regconfig -> oid")
    @SqlCast("oid -> regconfig")
    @SqlCast(value = "regconfig -> int8", context = ASSIGNMENT)
    public static long widen(long value) {
        return value;
    }

    @SqlCast(
            "int2, int4, int8 -> oid, regclass, regtype, regproc, regprocedure, regnamespace, regrole")
    @SqlCast("int2, int4, int8 -> regconfig")
    public static long toOid(long value) {
        return value < 0
                ? Integer.toUnsignedLong((int) toInt4(value))
                : inRange(TypeKind.OID, value);
    }

    @SqlCast(
            value = "oid, regclass, regtype, regproc, regprocedure, regnamespace, regrole -> int4",
            context = ASSIGNMENT)
    @SqlCast(value = "regconfig -> int4", context = ASSIGNMENT)
    public static long oidToInt4(long value) {
        return (int) value;
    }

    @SqlCast(value = "int4, int8 -> int2", context = ASSIGNMENT, monotonic = true)
    public static long toInt2(long value) {
        return inRange(TypeKind.INT2, value);
    }

    @SqlCast(value = "int8 -> int4", context = ASSIGNMENT, monotonic = true)
    public static long toInt4(long value) {
        if (value != (int) value) {
            throw Errors.outOfRange(TypeKind.INT4);
        }
        return value;
    }

    @SqlCast(value = "int2, int4, int8 -> float4", monotonic = true)
    public static double integerToReal(long value) {
        return (float) value;
    }

    @SqlCast(value = "int2, int4, int8 -> float8", monotonic = true)
    public static double integerToDouble(long value) {
        return (double) value;
    }

    @SqlCast(value = "int2, int4, int8 -> numeric", monotonic = true)
    public static Numeric integerToNumeric(CallSite site, long value) {
        return Modifiers.fit(site.resultType(), Numeric.of(value));
    }

    @SqlCast(value = "float4 -> float8", monotonic = true)
    public static double realToDouble(double value) {
        return value;
    }

    @SqlCast(value = "float8 -> float4", context = ASSIGNMENT, monotonic = true)
    public static double toReal(double value) {
        return FloatArithmetic.checked((float) value, Double.isInfinite(value), value == 0);
    }

    @SqlCast(value = "float4, float8 -> int2, int4, int8", context = ASSIGNMENT, monotonic = true)
    public static long floatToInteger(CallSite site, double value) {
        double rounded = Math.rint(value);
        if (!(rounded >= -LONG_LIMIT && rounded < LONG_LIMIT)) {
            throw Errors.outOfRange(site.resultType().kind());
        }
        return inRange(site.resultType().kind(), (long) rounded);
    }

    @SqlCast(value = "float4, float8 -> numeric", context = ASSIGNMENT, monotonic = true)
    public static Numeric floatToNumeric(CallSite site, double value) {
        return Modifiers.fit(
                site.resultType(),
                Numeric.ofDouble(value, site.argumentType(0).kind() == TypeKind.FLOAT4 ? 6 : 15));
    }

    @SqlCast(value = "numeric -> numeric", monotonic = true)
    public static Numeric rescale(CallSite site, Numeric value) {
        return Modifiers.fit(site.resultType(), value);
    }

    @SqlCast(value = "numeric -> int2, int4, int8", context = ASSIGNMENT, monotonic = true)
    public static long numericToInteger(CallSite site, Numeric value) {
        TypeKind kind = site.resultType().kind();
        if (!value.isFinite()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "cannot convert %s to %s",
                    value.isNaN() ? "NaN" : "infinity",
                    kind.displayName());
        }
        Numeric rounded = value.round(0, RoundingMode.HALF_UP);
        if (!rounded.fitsLong()) {
            throw Errors.outOfRange(kind);
        }
        return inRange(kind, rounded.unscaledLong());
    }

    @SqlCast(value = "numeric -> float4", monotonic = true)
    public static double numericToReal(Numeric value) {
        return NumberText.parseFloat(TypeKind.FLOAT4, value.toString());
    }

    @SqlCast(value = "numeric -> float8", monotonic = true)
    public static double numericToDouble(Numeric value) {
        return FloatArithmetic.checked(value.toDouble(), !value.isFinite(), value.signum() == 0);
    }

    @SqlCast(value = "bool -> int4", context = EXPLICIT)
    public static long booleanToInteger(boolean value) {
        return value ? 1 : 0;
    }

    @SqlCast(value = "int4 -> bool", context = EXPLICIT)
    public static boolean integerToBoolean(long value) {
        return value != 0;
    }

    @SqlCast(value = "bool -> text, varchar, bpchar", context = ASSIGNMENT)
    public static Bytes booleanToText(CallSite site, boolean value) {
        return fit(site, Bytes.of(Boolean.toString(value)));
    }

    @SqlCast("text, varchar -> text, varchar, bpchar")
    @SqlCast("varchar -> varchar")
    @SqlCast("bpchar -> bpchar")
    @SqlCast("name, char -> text")
    @SqlCast(value = "name, char -> varchar, bpchar", context = ASSIGNMENT)
    public static Bytes fit(CallSite site, Bytes text) {
        return Modifiers.fit(site.resultType(), text);
    }

    @SqlCast("bpchar -> text, varchar")
    public static Bytes unpad(CallSite site, Bytes text) {
        return fit(site, text.withoutTrailingSpaces());
    }

    @SqlCast("text, varchar -> name")
    public static Bytes toName(Bytes text) {
        return Modifiers.cutToName(text);
    }

    @SqlCast("bpchar -> name")
    public static Bytes paddedToName(Bytes text) {
        return toName(text.withoutTrailingSpaces());
    }

    @SqlCast(value = "text, varchar, bpchar -> char", context = ASSIGNMENT)
    public static Bytes toChar(Bytes text) {
        return (Bytes) SqlType.of(TypeKind.CHAR).parse(text, TextContext.UTC);
    }

    @SqlCast(value = "anyarray -> anyarray", context = EXPLICIT)
    public static SqlArray castElements(CallSite site, SqlArray array) {
        if (site.resultType().isVector()
                && (array.dimensions().size() != 1
                        || array.elements().stream().anyMatch(Objects::isNull))) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "array is not a valid %s",
                    site.resultType().internalName());
        }
        SqlType target = site.resultType().elementType();
        return array.map(target, element -> convert(site, array.elementType(), target, element));
    }

    @SqlFunction("text_cast(any) any")
    public static Object throughText(CallSite site, Object value) {
        return site.resultType()
                .parse(site.format(site.argumentType(0), value), site.textContext());
    }

    @SqlFunction(value = "stable_text_cast(any) any", volatility = STABLE)
    public static Object throughSessionText(CallSite site, Object value) {
        return throughText(site, value);
    }

    /// A value of a type as it was, in the type as it has been altered.
    @SqlFunction(value = "version_cast(any) any", internal = true)
    public static @Nullable Object toNextVersion(CallSite site, Object value) {
        return TypeVersions.convert(site.argumentType(0), site.resultType(), value);
    }

    /// A written cast to a string or a bit string of some length, or an array of them.
    @SqlFunction("truncating_cast(any) any")
    public static Object truncating(CallSite site, Object value) {
        SqlType target = site.resultType();
        SqlType unlimited =
                target.element() == null
                        ? target.withoutModifier()
                        : SqlType.arrayOf(target.elementType().withoutModifier());
        Object whole = convert(site, site.argumentType(0), unlimited, value);
        return whole instanceof SqlArray array
                ? array.map(
                        target.elementType(), element -> truncate(target.elementType(), element))
                : truncate(target, whole);
    }

    private static Object truncate(SqlType type, Object text) {
        return TypeCategory.of(type) == TypeCategory.BITS
                ? BitStringFunctions.resize(type, (Bytes) text)
                : Modifiers.fit(type, Modifiers.cut(type, (Bytes) text));
    }

    static Object convert(CallSite site, SqlType from, SqlType to, Object value) {
        if (Functions.isRelabeling(from, to.base())) {
            return value;
        }
        return requireNonNull(
                Functions.cast(from, to)
                        .orElseThrow()
                        .function()
                        .invoke(new CallSite(List.of(from), to, site.environment()), value));
    }

    private static long inRange(TypeKind kind, long value) {
        if (!NumberText.fits(kind, value)) {
            throw Errors.outOfRange(kind);
        }
        return value;
    }
}
