package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.regex.Regex;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonPath;
import io.coppice.engine.types.JsonReader;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Queries `jsonb` by a `jsonpath`. A silent call takes an error in the data for the end of the items.
public final class JsonPathFunctions {
    private static final String ARGUMENTS =
            "(target jsonb, path jsonpath, vars jsonb = {}, silent bool = false) ";
    private static final Jsonb NO_VARIABLES = new Jsonb.JsonObject(Jsonb.JsonObject.newFields());

    private record Prepared(JsonPath path, Map<JsonPath.LikeRegex, Regex> patterns) {}

    private JsonPathFunctions() {}

    @SqlFunction("jsonb_path_query" + ARGUMENTS + "setof jsonb")
    public static Iterator<Jsonb> query(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return items(site, target, path, variables, silent).iterator();
    }

    @SqlFunction("jsonb_path_query_array" + ARGUMENTS + "jsonb")
    public static Jsonb array(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return new Jsonb.JsonArray(items(site, target, path, variables, silent));
    }

    @SqlFunction("jsonb_path_query_first" + ARGUMENTS + "jsonb")
    public static @Nullable Jsonb first(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return items(site, target, path, variables, silent).stream().findFirst().orElse(null);
    }

    @SqlFunction("jsonb_path_exists" + ARGUMENTS + "bool")
    public static @Nullable Boolean exists(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        JsonPathRun run = start(site, target, path, variables);
        try {
            return run.findsAny();
        } catch (SqlError error) {
            rethrowUnless(silent, error);
            return null;
        }
    }

    @SqlFunction("@?(jsonb, jsonpath) bool")
    public static @Nullable Boolean existsSilently(CallSite site, Jsonb target, Bytes path) {
        return exists(site, target, path, NO_VARIABLES, true);
    }

    @SqlFunction("jsonb_path_match" + ARGUMENTS + "bool")
    public static @Nullable Boolean match(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        List<Jsonb> items = items(site, target, path, variables, silent);
        if (items.size() == 1 && items.getFirst() instanceof Jsonb.JsonBoolean(boolean holds)) {
            return holds;
        }
        if (!silent && !items.equals(List.of(new Jsonb.JsonNull()))) {
            throw SqlError.of(
                    SqlState.SINGLETON_SQL_JSON_ITEM_REQUIRED, "single boolean result is expected");
        }
        return null;
    }

    @SqlFunction("@@(jsonb, jsonpath) bool")
    public static @Nullable Boolean matchSilently(CallSite site, Jsonb target, Bytes path) {
        return match(site, target, path, NO_VARIABLES, true);
    }

    /// JSON_EXISTS, JSON_VALUE and JSON_QUERY. The result has the type of the two values to fall back on.
    ///
    /// @param form `exists`, `value`, `query`, `unquoted`, `wrapped` or `conditional`
    @SqlFunction(
            value =
                    "sql_json_query(jsonb, jsonpath, jsonb, text, bool, anyelement, bool, anyelement) anyelement",
            strict = false)
    public static @Nullable Object standardQuery(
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
        try {
            List<Jsonb> items =
                    form.equals("exists")
                            ? List.of(
                                    new Jsonb.JsonBoolean(
                                            start(site, target, path, variables).findsAny()))
                            : items(site, target, path, variables, false);
            if (!items.isEmpty()) {
                return form.equals("value") || form.equals("exists")
                        ? scalar(site, type, items)
                        : document(site, type, items, form);
            }
        } catch (SqlError error) {
            rethrowUnless(!Boolean.TRUE.equals(fails), error);
            return onError;
        }
        if (Boolean.TRUE.equals(failsIfEmpty)) {
            throw SqlError.of(
                    SqlState.NO_SQL_JSON_ITEM, "no SQL/JSON item found for specified path");
        }
        return ifEmpty;
    }

    private static @Nullable Object scalar(CallSite site, SqlType type, List<Jsonb> items) {
        if (items.size() > 1 || !JsonbOperators.isScalar(items.getFirst())) {
            throw SqlError.of(
                    items.size() > 1
                            ? SqlState.MORE_THAN_ONE_SQL_JSON_ITEM
                            : SqlState.SQL_JSON_SCALAR_REQUIRED,
                    "JSON path expression in JSON_VALUE must return single scalar item");
        }
        boolean json = type.kind() == TypeKind.JSON || type.kind() == TypeKind.JSONB;
        return JsonRecords.valueAs(
                site,
                type,
                !json && items.getFirst() instanceof Jsonb.JsonBoolean(boolean truth)
                        ? new Jsonb.JsonString(Bytes.of(truth ? "t" : "f"))
                        : items.getFirst());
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
        return type.element() != null && item instanceof Jsonb.JsonArray
                ? JsonRecords.valueAs(site, type, item)
                : type.parse(
                        form.equals("unquoted") && item instanceof Jsonb.JsonString(var text)
                                ? text
                                : Bytes.of(item.toString()),
                        site.textContext());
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

    private static List<Jsonb> items(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        JsonPathRun run = start(site, target, path, variables);
        List<Jsonb> items = new ArrayList<>();
        try {
            run.forEach(items::add);
        } catch (SqlError error) {
            rethrowUnless(silent, error);
        }
        return items;
    }

    private static JsonPathRun start(CallSite site, Jsonb target, Bytes path, Jsonb variables) {
        Prepared prepared =
                site.memo(1, path, text -> new Prepared(JsonPath.parse(text), new HashMap<>()));
        return new JsonPathRun(prepared.path(), prepared.patterns(), target, variables);
    }

    private static void rethrowUnless(boolean silent, SqlError error) {
        if (!silent || !JsonPathRun.isAboutData(error)) {
            throw error;
        }
    }

    /// Fails unless the text fits the second argument's type.
    @SqlFunction(value = "sql_json_fit(text, any) text", strict = false)
    public static @Nullable Bytes fit(CallSite site, @Nullable Bytes text, @Nullable Object model) {
        if (text != null) {
            site.argumentType(1).parse(text, site.textContext());
        }
        return text;
    }
}
