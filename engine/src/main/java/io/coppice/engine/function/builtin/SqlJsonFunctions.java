package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonReader;
import io.coppice.engine.types.JsonWriter;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.TypeNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The functions behind the standard's JSON queries, predicates and constructors.
public final class SqlJsonFunctions {
    /// Among a path's variables, the key of an object that names the type of each that is a date or a time.
    /// No variable can have this name.
    public static final String TIME_VARIABLES = "";

    private static final String QUERY =
            "(jsonb, jsonpath, jsonb, text, bool, anyelement, bool, anyelement) anyelement";

    private SqlJsonFunctions() {}

    /// JSON_EXISTS, JSON_VALUE and JSON_QUERY. The result has the type of the two values to fall back on.
    ///
    /// @param form `exists`, `value`, `query`, `unquoted`, `wrapped` or `conditional`
    @SqlFunction(value = "sql_json_query" + QUERY, strict = false)
    @SqlFunction(value = "sql_json_query_tz" + QUERY, strict = false, volatility = STABLE)
    public static @Nullable Object query(
            CallSite site,
            @Nullable Jsonb target,
            @Nullable Bytes path,
            @Nullable Jsonb variables,
            @Nullable String form,
            @Nullable Boolean failsIfEmpty,
            @Nullable Object ifEmpty,
            @Nullable Boolean fails,
            @Nullable Object onError) {
        if (target == null || path == null || variables == null || form == null) {
            return null;
        }
        SqlType type = site.argumentTypes().getLast();
        JsonPathRun run =
                JsonPathFunctions.start(site, target, path, withTimes(site, variables), true);
        try {
            if (form.equals("exists")) {
                return type.parse(String.valueOf(run.findsAny()), site.textContext());
            }
            List<Jsonb> items = new ArrayList<>();
            run.forEach(items::add);
            if (!items.isEmpty()) {
                return form.equals("value")
                        ? scalar(site, type, items)
                        : document(site, type, Lists.map(items, JsonPathFunctions::stored), form);
            }
        } catch (SqlError error) {
            JsonPathFunctions.rethrowUnless(!Boolean.TRUE.equals(fails), error);
            return onError;
        }
        if (Boolean.TRUE.equals(failsIfEmpty)) {
            throw SqlError.of(
                    SqlState.NO_SQL_JSON_ITEM, "no SQL/JSON item found for specified path");
        }
        return ifEmpty;
    }

    private static Jsonb withTimes(CallSite site, Jsonb variables) {
        if (!(variables.field(Bytes.of(TIME_VARIABLES)) instanceof Jsonb.JsonObject(var types))) {
            return variables;
        }
        NavigableMap<Bytes, Jsonb> typed = new TreeMap<>(((Jsonb.JsonObject) variables).fields());
        types.forEach(
                (name, type) ->
                        typed.computeIfPresent(name, (_, value) -> asTime(site, value, type)));
        return new Jsonb.JsonObject(typed);
    }

    private static Jsonb asTime(CallSite site, Jsonb value, Jsonb typeName) {
        if (!(value instanceof Jsonb.JsonString(var text))) {
            return value;
        }
        SqlType type = TypeNames.byName(String.valueOf(typeName.asText())).orElseThrow();
        long time = (Long) type.parse(text, site.textContext());
        return new Jsonb.JsonDateTime(
                type,
                time,
                type.equals(SqlType.TIMESTAMPTZ) ? Times.offsetSeconds(time, site.zone()) : 0);
    }

    private static @Nullable Object scalar(CallSite site, SqlType type, List<Jsonb> items) {
        Jsonb item = items.getFirst();
        if (items.size() > 1 || !JsonbOperators.isScalar(item)) {
            throw SqlError.of(
                    items.size() > 1
                            ? SqlState.MORE_THAN_ONE_SQL_JSON_ITEM
                            : SqlState.SQL_JSON_SCALAR_REQUIRED,
                    "JSON path expression in JSON_VALUE must return single scalar item");
        }
        TextContext context = site.textContext();
        boolean json = type.kind() == TypeKind.JSON || type.kind() == TypeKind.JSONB;
        return switch (item) {
            case Jsonb.JsonBoolean(boolean truth) when !json ->
                    type.parse(truth ? "t" : "f", context);
            case Jsonb.JsonDateTime time when !json ->
                    type.parse(time.type().toText(time.value(), context), context);
            default -> JsonRecords.valueAs(site, type, JsonPart.of(JsonPathFunctions.stored(item)));
        };
    }

    private static @Nullable Object document(
            CallSite site, SqlType type, List<Jsonb> items, String form) {
        boolean wraps = form.equals("wrapped") || (form.equals("conditional") && items.size() > 1);
        if (!wraps && items.size() > 1) {
            throw SqlError.of(
                    SqlState.MORE_THAN_ONE_SQL_JSON_ITEM,
                    "JSON path expression in JSON_QUERY must return single item when no wrapper is requested");
        }
        Jsonb item = wraps ? new Jsonb.JsonArray(items) : items.getFirst();
        if (!type.parts().isEmpty() && !(item instanceof Jsonb.JsonString)) {
            return JsonRecords.valueAs(site, type, JsonPart.of(item));
        }
        boolean bare = form.equals("unquoted") && item instanceof Jsonb.JsonString;
        return type.parse(
                bare ? String.valueOf(item.asText()) : item.toString(), site.textContext());
    }

    /// IS JSON.
    ///
    /// @param shape `value`, `scalar`, `array` or `object`
    @SqlFunction("sql_json_is(text, text) bool")
    public static boolean isJson(Bytes text, String shape) {
        try {
            char first = JsonReader.validate(text).toString().strip().charAt(0);
            return shape.equals("value")
                    || shape.equals(first == '[' ? "array" : first == '{' ? "object" : "scalar");
        } catch (SqlError _) {
            return false;
        }
    }

    /// IS JSON WITH UNIQUE KEYS.
    @SqlFunction("sql_json_is_unique(text, text) bool")
    public static boolean isUniqueJson(Bytes text, String shape) {
        if (!isJson(text, shape)) {
            return false;
        }
        Deque<Bytes> unvisited = new ArrayDeque<>(List.of(text));
        while (!unvisited.isEmpty()) {
            List<JsonReader.Member> members = JsonReader.members(unvisited.remove());
            if (repeatedKey(members) != null) {
                return false;
            }
            members.forEach(member -> unvisited.add(member.text()));
        }
        return true;
    }

    /// An object that was built WITH UNIQUE KEYS.
    @SqlFunction("sql_json_unique(json) json")
    public static Bytes unique(Bytes object) {
        String key = repeatedKey(JsonReader.members(object));
        if (key != null) {
            throw SqlError.of(
                    SqlState.DUPLICATE_JSON_OBJECT_KEY_VALUE,
                    "duplicate JSON object key value: %s",
                    JsonWriter.quote(key));
        }
        return object;
    }

    private static @Nullable String repeatedKey(List<JsonReader.Member> members) {
        Set<String> seen = new HashSet<>();
        for (JsonReader.Member member : members) {
            if (member.key() != null && !seen.add(member.key())) {
                return member.key();
            }
        }
        return null;
    }
}
