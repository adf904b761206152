package io.coppice.engine.function.extension;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.Hstore;
import io.coppice.engine.types.JsonReader;
import io.coppice.engine.types.JsonWriter;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlRow;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// `hstore`: to and from rows, and to JSON.
@SqlExtension("hstore")
public final class HstoreConversions {
    private static final Pattern JSON_NUMBER =
            Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");

    private HstoreConversions() {}

    /// A null of a known row type gives its fields' names.
    @SqlFunction(value = "hstore(record) hstore", strict = false, volatility = STABLE)
    public static @Nullable Hstore ofRow(CallSite site, @Nullable SqlRow row) {
        CompositeType type = CompositeType.fieldsOf(site.argumentType(0));
        List<Hstore.Pair> pairs = new ArrayList<>();
        if (row != null) {
            for (int i = 0; i < row.names().size(); i++) {
                Object value = row.values().get(i);
                Bytes text =
                        value == null ? null : row.types().get(i).format(value, site.textContext());
                pairs.add(new Hstore.Pair(Bytes.of(row.names().get(i)), text));
            }
        } else if (type != null) {
            type.names().forEach(name -> pairs.add(new Hstore.Pair(Bytes.of(name), null)));
        } else {
            return null;
        }
        return Hstore.of(pairs);
    }

    @SqlFunction(
            value = "populate_record(anyelement, hstore) anyelement",
            strict = false,
            volatility = STABLE)
    @SqlFunction(value = "#=(anyelement, hstore) anyelement", strict = false, volatility = STABLE)
    public static @Nullable Object populate(
            CallSite site, @Nullable Object base, @Nullable Hstore store) {
        CompositeType type = CompositeType.fieldsOf(site.resultType());
        if (type == null) {
            throw SqlError.of(SqlState.DATATYPE_MISMATCH, "first argument must be a rowtype");
        }
        if (store == null) {
            return base;
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < type.names().size(); i++) {
            Hstore.Pair pair = store.find(Bytes.of(type.names().get(i)));
            if (pair == null) {
                values.add(base == null ? null : ((SqlRow) base).values().get(i));
            } else {
                values.add(
                        pair.value() == null
                                ? null
                                : type.parts().get(i).parse(pair.value(), site.textContext()));
            }
        }
        return type.row(values);
    }

    @SqlFunction("hstore_to_json(hstore) json")
    @SqlCast(value = "hstore -> json", context = CastContext.EXPLICIT)
    public static String toJson(Hstore store) {
        return store.toJson(JsonWriter::quote);
    }

    @SqlFunction("hstore_to_jsonb(hstore) jsonb")
    @SqlCast(value = "hstore -> jsonb", context = CastContext.EXPLICIT)
    public static Jsonb toJsonb(Hstore store) {
        return JsonReader.parse(Bytes.of(toJson(store)));
    }

    /// Takes for numbers and booleans the values that look like them.
    @SqlFunction("hstore_to_json_loose(hstore) json")
    public static String toLooseJson(Hstore store) {
        return store.toJson(
                value ->
                        switch (value) {
                            case "t" -> "true";
                            case "f" -> "false";
                            default ->
                                    JSON_NUMBER.matcher(value).matches()
                                            ? value
                                            : JsonWriter.quote(value);
                        });
    }

    @SqlFunction("hstore_to_jsonb_loose(hstore) jsonb")
    public static Jsonb toLooseJsonb(Hstore store) {
        return JsonReader.parse(Bytes.of(toLooseJson(store)));
    }
}
