package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Makes rows of JSON objects.
public final class JsonRecords {
    private JsonRecords() {}

    /// The objects that `json_to_recordset` makes rows of. The binder reads the columns, by [#fieldAs].
    @SqlFunction("json_to_recordset(json) setof json")
    @SqlFunction("jsonb_to_recordset(jsonb) setof jsonb")
    public static Iterator<?> records(CallSite site, Object json) {
        return json instanceof Jsonb parsed
                ? JsonFunctions.elements(parsed)
                : JsonFunctions.elementsOfText(site, (Bytes) json);
    }

    @SqlFunction("json_to_record(json) setof json")
    @SqlFunction("jsonb_to_record(jsonb) setof jsonb")
    public static Iterator<?> record(Object json) {
        return List.of(json).iterator();
    }

    /// A field as a value of the call's result type.
    @SqlFunction(value = "json_field_as(json, text) any", volatility = Volatility.STABLE)
    @SqlFunction(value = "json_field_as(jsonb, text) any", volatility = Volatility.STABLE)
    public static @Nullable Object fieldAs(CallSite site, Object object, Bytes key) {
        if (object instanceof Jsonb parsed) {
            Jsonb field = JsonFunctions.fieldsOf(parsed).get(key);
            return field == null ? null : valueAs(site, site.resultType(), JsonPart.of(field));
        }
        return valueAs(site, site.resultType(), fieldsOf(JsonPart.of(object)).get(key.toString()));
    }

    static @Nullable Object valueAs(CallSite site, SqlType type, @Nullable JsonPart value) {
        if (value == null || value.is("null")) {
            return null;
        }
        if (type.element() != null && !value.is("string")) {
            return arrayAs(site, type.elementType(), value);
        }
        if (type.base() instanceof CompositeType composite && !value.is("string")) {
            return populated(site, composite, null, value);
        }
        boolean json = type.kind() == TypeKind.JSON || type.kind() == TypeKind.JSONB;
        return type.parse(json ? value.text() : value.content(), site.textContext());
    }

    /// The first elements decide the dimensions, and all others must agree.
    private static SqlArray arrayAs(CallSite site, SqlType elementType, JsonPart json) {
        List<SqlArray.Dimension> dimensions = new ArrayList<>();
        List<JsonPart> level = List.of(json);
        do {
            if (dimensions.size() == SqlArray.MAX_DIMENSIONS) {
                throw SqlArray.tooManyDimensions();
            }
            int length = elementsOf(level.getFirst()).size();
            List<JsonPart> below = new ArrayList<>();
            for (JsonPart array : level) {
                if (elementsOf(array).size() != length) {
                    throw SqlError.of(SqlState.INVALID_TEXT_REPRESENTATION, "malformed JSON array")
                            .detail(
                                    "Multidimensional arrays must have sub-arrays with matching dimensions.");
                }
                below.addAll(elementsOf(array));
            }
            dimensions.add(new SqlArray.Dimension(length, 1));
            level = below;
        } while (!level.isEmpty() && level.getFirst().is("array"));
        List<@Nullable Object> values = new ArrayList<>();
        level.forEach(element -> values.add(valueAs(site, elementType, element)));
        return new SqlArray(elementType, values, dimensions);
    }

    private static List<JsonPart> elementsOf(JsonPart json) {
        if (json.is("array")) {
            return json.elements();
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
        return json == null ? base : populated(site, type, (SqlRow) base, JsonPart.of(json));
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
            JsonPart objects = JsonPart.of(json);
            if (!objects.is("array")) {
                throw Errors.invalidArgument(
                        "cannot extract elements from %s",
                        objects.is("object") ? "an object" : "a scalar");
            }
            objects.elements()
                    .forEach(object -> rows.add(populated(site, type, (SqlRow) base, object)));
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
            CallSite site, CompositeType type, @Nullable SqlRow base, JsonPart object) {
        Map<String, JsonPart> fields = fieldsOf(object);
        List<@Nullable Object> values = new ArrayList<>();
        for (CompositeType.Attribute attribute : type.attributes()) {
            JsonPart given = fields.get(attribute.name());
            Object old = base == null ? null : base.values().get(values.size());
            if (given != null
                    && given.is("object")
                    && attribute.type().base() instanceof CompositeType inner) {
                values.add(populated(site, inner, (SqlRow) old, given));
            } else {
                values.add(given == null ? old : valueAs(site, attribute.type(), given));
            }
        }
        return type.row(values);
    }

    private static Map<String, JsonPart> fieldsOf(JsonPart object) {
        if (!object.is("object")) {
            throw Errors.invalidArgument(
                    "cannot call populate_composite on %s",
                    object.is("array") ? "an array" : "a scalar");
        }
        return object.fields();
    }
}
