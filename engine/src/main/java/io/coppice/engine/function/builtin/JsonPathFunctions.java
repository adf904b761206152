package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.regex.Regex;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonPath;
import io.coppice.engine.types.Jsonb;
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
        return items(start(site, target, path, variables, false), silent).iterator();
    }

    @SqlFunction(
            value = "jsonb_path_query_tz" + ARGUMENTS + "setof jsonb",
            volatility = Volatility.STABLE)
    public static Iterator<Jsonb> queryInZone(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return items(start(site, target, path, variables, true), silent).iterator();
    }

    @SqlFunction("jsonb_path_query_array" + ARGUMENTS + "jsonb")
    public static Jsonb array(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return new Jsonb.JsonArray(items(start(site, target, path, variables, false), silent));
    }

    @SqlFunction(
            value = "jsonb_path_query_array_tz" + ARGUMENTS + "jsonb",
            volatility = Volatility.STABLE)
    public static Jsonb arrayInZone(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return new Jsonb.JsonArray(items(start(site, target, path, variables, true), silent));
    }

    @SqlFunction("jsonb_path_query_first" + ARGUMENTS + "jsonb")
    public static @Nullable Jsonb first(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return items(start(site, target, path, variables, false), silent).stream()
                .findFirst()
                .orElse(null);
    }

    @SqlFunction(
            value = "jsonb_path_query_first_tz" + ARGUMENTS + "jsonb",
            volatility = Volatility.STABLE)
    public static @Nullable Jsonb firstInZone(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return items(start(site, target, path, variables, true), silent).stream()
                .findFirst()
                .orElse(null);
    }

    @SqlFunction("jsonb_path_exists" + ARGUMENTS + "bool")
    public static @Nullable Boolean exists(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return findsAny(start(site, target, path, variables, false), silent);
    }

    @SqlFunction(
            value = "jsonb_path_exists_tz" + ARGUMENTS + "bool",
            volatility = Volatility.STABLE)
    public static @Nullable Boolean existsInZone(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return findsAny(start(site, target, path, variables, true), silent);
    }

    @SqlFunction("jsonb_path_match" + ARGUMENTS + "bool")
    public static @Nullable Boolean match(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return holds(start(site, target, path, variables, false), silent);
    }

    @SqlFunction(value = "jsonb_path_match_tz" + ARGUMENTS + "bool", volatility = Volatility.STABLE)
    public static @Nullable Boolean matchInZone(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean silent) {
        return holds(start(site, target, path, variables, true), silent);
    }

    @SqlFunction("@?(jsonb, jsonpath) bool")
    public static @Nullable Boolean existsSilently(CallSite site, Jsonb target, Bytes path) {
        return exists(site, target, path, NO_VARIABLES, true);
    }

    @SqlFunction("@@(jsonb, jsonpath) bool")
    public static @Nullable Boolean matchSilently(CallSite site, Jsonb target, Bytes path) {
        return match(site, target, path, NO_VARIABLES, true);
    }

    private static @Nullable Boolean findsAny(JsonPathRun run, boolean silent) {
        try {
            return run.findsAny();
        } catch (SqlError error) {
            rethrowUnless(silent, error);
            return null;
        }
    }

    private static @Nullable Boolean holds(JsonPathRun run, boolean silent) {
        List<Jsonb> items = items(run, silent);
        if (items.size() == 1 && items.getFirst() instanceof Jsonb.JsonBoolean(boolean holds)) {
            return holds;
        }
        if (!silent && !items.equals(List.of(new Jsonb.JsonNull()))) {
            throw SqlError.of(
                    SqlState.SINGLETON_SQL_JSON_ITEM_REQUIRED, "single boolean result is expected");
        }
        return null;
    }

    private static List<Jsonb> items(JsonPathRun run, boolean silent) {
        List<Jsonb> items = new ArrayList<>();
        try {
            run.forEach(item -> items.add(stored(item)));
        } catch (SqlError error) {
            rethrowUnless(silent, error);
        }
        return items;
    }

    static Jsonb stored(Jsonb item) {
        return item instanceof Jsonb.JsonDateTime time ? new Jsonb.JsonString(time.asText()) : item;
    }

    /// @param usesZone whether the session's time zone may decide a result
    static JsonPathRun start(
            CallSite site, Jsonb target, Bytes path, Jsonb variables, boolean usesZone) {
        Prepared prepared =
                site.memo(1, path, text -> new Prepared(JsonPath.parse(text), new HashMap<>()));
        JsonPathTimes times = new JsonPathTimes(site, usesZone);
        return new JsonPathRun(prepared.path(), prepared.patterns(), target, variables, times);
    }

    static void rethrowUnless(boolean silent, SqlError error) {
        if (!silent || !JsonPathRun.isAboutData(error)) {
            throw error;
        }
    }
}
