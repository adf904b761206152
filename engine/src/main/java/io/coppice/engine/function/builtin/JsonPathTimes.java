package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonPath;
import io.coppice.engine.types.JsonPath.Method;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.Jsonb.JsonDateTime;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The methods of a SQL/JSON path that read dates and times, and the order of what they give.
///
/// @param usesZone whether the session's time zone may decide a result
record JsonPathTimes(CallSite site, boolean usesZone) {
    private static final int MAX_DECIMALS = 6;
    private static final SqlType TIMETZ = SqlType.of(TypeKind.TIMETZ);

    /// What a string is tried against when no template is given.
    private static final List<TimeTemplate> ISO_FORMS =
            Stream.of("yyyy-mm-dd", "@.USTZ", "@TZ", "@.US", "@")
                    .flatMap(JsonPathTimes::withAndWithoutDate)
                    .map(form -> TimeTemplate.of(Bytes.of(form.replace("@", "HH24:MI:SS"))))
                    .toList();

    private static Stream<String> withAndWithoutDate(String form) {
        return form.startsWith("@")
                ? Stream.of(form, "yyyy-mm-dd " + form, "yyyy-mm-dd\"T\"" + form)
                : Stream.of(form);
    }

    JsonDateTime apply(JsonPath.Call call, Jsonb item) {
        Method method = call.method();
        if (!(item instanceof Jsonb.JsonString(var text))) {
            throw invalid("jsonpath item method .%s() can only be applied to a string", method);
        }
        Jsonb argument = call.arguments().isEmpty() ? null : call.arguments().getFirst();
        if (argument instanceof Jsonb.JsonString(var template)) {
            return read(strict(template), text);
        }
        JsonDateTime found = recognize(method, text);
        SqlType wanted = typeOf(method, found);
        boolean dropsDate =
                found.type().kind() != TypeKind.DATE && hasDate(found.type()) && !hasDate(wanted);
        boolean possible =
                dropsDate
                        ? !wanted.equals(TIMETZ) || hasZone(found.type())
                        : hasDate(found.type()) == hasDate(wanted);
        if (!possible) {
            throw notRecognized(method, text);
        }
        JsonDateTime converted = convert(found, wanted);
        return argument instanceof Jsonb.JsonNumber(var decimals)
                ? rounded(converted, decimals, method)
                : converted;
    }

    /// Null if one has a date and the other has none.
    @Nullable Integer compare(JsonDateTime left, JsonDateTime right) {
        if (hasDate(left.type()) != hasDate(right.type())) {
            return null;
        }
        SqlType common =
                hasZone(left.type()) || right.type().kind() == TypeKind.DATE
                        ? left.type()
                        : right.type();
        return Long.compare(widened(left, common), widened(right, common));
    }

    /// A date past the last timestamp still has its place in the order.
    private long widened(JsonDateTime item, SqlType type) {
        try {
            return convert(item, type).value();
        } catch (SqlError error) {
            if (error.state() != SqlState.DATETIME_FIELD_OVERFLOW) {
                throw error;
            }
            return item.value() > 0 ? Long.MAX_VALUE - 1 : Long.MIN_VALUE + 1;
        }
    }

    private static SqlType typeOf(Method method, JsonDateTime found) {
        return switch (method) {
            case DATE -> SqlType.DATE;
            case TIME -> SqlType.TIME;
            case TIME_TZ -> TIMETZ;
            case TIMESTAMP -> SqlType.TIMESTAMP;
            case TIMESTAMP_TZ -> SqlType.TIMESTAMPTZ;
            default -> found.type();
        };
    }

    private JsonDateTime convert(JsonDateTime item, SqlType type) {
        SqlType from = item.type();
        if (from.equals(type)) {
            return item;
        }
        if (hasZone(from) != hasZone(type) && !usesZone) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot convert value from %s to %s without time zone usage",
                            from.internalName(),
                            type.internalName())
                    .hint("Use *_tz() function for time zone support.");
        }
        long value = (Long) Objects.requireNonNull(Casts.convert(site, from, type, item.value()));
        return new JsonDateTime(
                type,
                value,
                type.equals(SqlType.TIMESTAMPTZ) ? Times.offsetSeconds(value, site.zone()) : 0);
    }

    private static JsonDateTime rounded(JsonDateTime item, Numeric decimals, Method method) {
        if (decimals.toDouble() > Integer.MAX_VALUE) {
            throw invalid(
                    "time precision of jsonpath item method .%s() is out of range for type integer",
                    method);
        }
        SqlType narrow =
                item.type().withModifier((int) Math.min(MAX_DECIMALS, decimals.toDouble()));
        return new JsonDateTime(item.type(), (Long) narrow.fit(item.value()), item.secondsEast());
    }

    private JsonDateTime recognize(Method method, Bytes text) {
        for (TimeTemplate form : ISO_FORMS) {
            try {
                return read(form, text);
            } catch (SqlError _) {
                // The next form may fit.
            }
        }
        throw notRecognized(method, text);
    }

    private JsonDateTime read(TimeTemplate template, Bytes text) {
        return TemplateReader.readStrictly(template, text.toString(), site.textContext()).item();
    }

    private static TimeTemplate strict(Bytes written) {
        TimeTemplate template = TimeTemplate.of(written);
        for (TimeTemplate.Part part : template.parts()) {
            if (part.code() == null && !part.quoted() && !"-./,':; ".contains(part.text())) {
                throw SqlError.of(
                        SqlState.INVALID_DATETIME_FORMAT,
                        "invalid datetime format separator: \"%s\"",
                        part.text());
            }
        }
        return template;
    }

    private static boolean hasDate(SqlType type) {
        return type.kind() != TypeKind.TIME && type.kind() != TypeKind.TIMETZ;
    }

    private static boolean hasZone(SqlType type) {
        return type.kind() == TypeKind.TIMESTAMPTZ || type.kind() == TypeKind.TIMETZ;
    }

    private static SqlError notRecognized(Method method, Bytes text) {
        return invalid("%s format is not recognized: \"%s\"", method, text);
    }

    private static SqlError invalid(String format, Object... arguments) {
        return SqlError.of(
                SqlState.INVALID_ARGUMENT_FOR_SQL_JSON_DATETIME_FUNCTION, format, arguments);
    }
}
