package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.JsonReader;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes rows of JSON objects.
public final class JsonRecords {
    private JsonRecords() {}

    /// The objects that `json_to_recordset` makes rows of. The binder reads the columns, by [#fieldAs].
    @SqlFunction("json_to_recordset(json) setof jsonb")
    @SqlFunction("jsonb_to_recordset(jsonb) setof jsonb")
    public static Iterator<Jsonb> records(Object json) {
        return JsonFunctions.elements(parsed(json));
    }

    @SqlFunction("json_to_record(json) setof jsonb")
    @SqlFunction("jsonb_to_record(jsonb) setof jsonb")
    public static Iterator<Jsonb> record(Object json) {
        return List.of(parsed(json)).iterator();
    }

    /// A field as a value of the call's result type.
    @SqlFunction(value = "json_field_as(jsonb, text) any", volatility = Volatility.STABLE)
    public static @Nullable Object fieldAs(CallSite site, Jsonb object, Bytes key) {
        return valueAs(site, site.resultType(), JsonFunctions.fieldsOf(object).get(key));
    }

    static @Nullable Object valueAs(CallSite site, SqlType type, @Nullable Jsonb value) {
        if (value == null || value instanceof Jsonb.JsonNull) {
            return null;
        }
        if (type.element() != null && !(value instanceof Jsonb.JsonString)) {
            return arrayAs(site, type.elementType(), value);
        }
        if (type.base() instanceof CompositeType composite
                && !(value instanceof Jsonb.JsonString)) {
            return populated(site, composite, null, value);
        }
        boolean json = type.kind() == TypeKind.JSON || type.kind() == TypeKind.JSONB;
        return type.parse(
                json ? Bytes.of(value.toString()) : requireNonNull(value.asText()),
                site.textContext());
    }

    /// The first elements decide the dimensions, and all others must agree.
    private static SqlArray arrayAs(CallSite site, SqlType elementType, Jsonb json) {
        List<SqlArray.Dimension> dimensions = new ArrayList<>();
        List<Jsonb> level = List.of(json);
        do {
            if (dimensions.size() == SqlArray.MAX_DIMENSIONS) {
                throw SqlArray.tooManyDimensions();
            }
            int length = elementsOf(level.getFirst()).size();
            List<Jsonb> below = new ArrayList<>();
            for (Jsonb array : level) {
                if (elementsOf(array).size() != length) {
                    throw SqlError.of(SqlState.INVALID_TEXT_REPRESENTATION, "malformed JSON array")
                            .detail(
                                    "Multidimensional arrays must have sub-arrays with matching dimensions.");
                }
                below.addAll(elementsOf(array));
            }
            dimensions.add(new SqlArray.Dimension(length, 1));
            level = below;
        } while (!level.isEmpty() && level.getFirst() instanceof Jsonb.JsonArray);
        List<@Nullable Object> values = new ArrayList<>();
        level.forEach(element -> values.add(valueAs(site, elementType, element)));
        return new SqlArray(elementType, values, dimensions);
    }

    private static List<Jsonb> elementsOf(Jsonb json) {
        if (json instanceof Jsonb.JsonArray(var elements)) {
            return elements;
        }
        throw SqlError.of(SqlState.INVALID_TEXT_REPRESENTATION, "expected JSON array");
    }

    /// A field that the object lacks is taken from `base`.
    @SqlFunction(
            value = "json_populate_record(anyelement, json) anyelement",
            strict = false,
            volatility = Volatility.STABLE)
    @SqlFunction(
            value = "jsonb_populate_record(anyelement, jsonb) anyelement",
            strict = false,
            volatility = Volatility.STABLE)
    public static @Nullable Object populate(
            CallSite site, @Nullable Object base, @Nullable Object json) {
        CompositeType type = rowTypeOf(site);
        return json == null ? base : populated(site, type, (SqlRow) base, parsed(json));
    }

    @SqlFunction(
            value = "json_populate_recordset(anyelement, json) setof anyelement",
            strict = false,
            volatility = Volatility.STABLE)
    @SqlFunction(
            value = "jsonb_populate_recordset(anyelement, jsonb) setof anyelement",
            strict = false,
            volatility = Volatility.STABLE)
    public static Iterator<SqlRow> populateAll(
            CallSite site, @Nullable Object base, @Nullable Object json) {
        CompositeType type = rowTypeOf(site);
        List<SqlRow> rows = new ArrayList<>();
        if (json != null) {
            records(json)
                    .forEachRemaining(
                            object -> rows.add(populated(site, type, (SqlRow) base, object)));
        }
        return rows.iterator();
    }

    private static CompositeType rowTypeOf(CallSite site) {
        CompositeType type = CompositeType.fieldsOf(site.argumentType(0));
        if (type == null) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "a record can be populated only if its first argument is of a row type");
        }
        return type;
    }

    private static SqlRow populated(
            CallSite site, CompositeType type, @Nullable SqlRow base, Jsonb object) {
        if (!(object instanceof Jsonb.JsonObject(var fields))) {
            throw Errors.invalidArgument(
                    "cannot call populate_composite on %s",
                    JsonbOperators.isScalar(object) ? "a scalar" : "an array");
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (CompositeType.Attribute attribute : type.attributes()) {
            Jsonb given = fields.get(Bytes.of(attribute.name()));
            Object old = base == null ? null : base.values().get(values.size());
            if (given instanceof Jsonb.JsonObject
                    && attribute.type().base() instanceof CompositeType inner) {
                values.add(populated(site, inner, (SqlRow) old, given));
            } else {
                values.add(given == null ? old : valueAs(site, attribute.type(), given));
            }
        }
        return type.row(values);
    }

    private static Jsonb parsed(Object json) {
        return json instanceof Bytes text ? JsonReader.parse(text) : (Jsonb) json;
    }
}
