package io.coppice.engine.textsearch;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.textsearch.TextSearchFunctions.analyzer;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.TsQuery;
import java.util.function.UnaryOperator;

/// `ts_headline`, of a text or of each string in a JSON document.
public final class HeadlineFunctions {
    private HeadlineFunctions() {}

    @SqlFunction("ts_headline(regconfig, text, tsquery, text) text")
    public static String ofTextWithOptions(
            CallSite site, long config, String document, TsQuery query, String options) {
        return headline(analyzer(site, config), query, options).apply(document);
    }

    @SqlFunction("ts_headline(regconfig, text, tsquery) text")
    public static String ofText(CallSite site, long config, String document, TsQuery query) {
        return headline(analyzer(site, config), query, "").apply(document);
    }

    @SqlFunction(value = "ts_headline(text, tsquery, text) text", volatility = STABLE)
    public static String ofTextWithOptionsByDefault(
            CallSite site, String document, TsQuery query, String options) {
        return headline(analyzer(site), query, options).apply(document);
    }

    @SqlFunction(value = "ts_headline(text, tsquery) text", volatility = STABLE)
    public static String ofTextByDefault(CallSite site, String document, TsQuery query) {
        return headline(analyzer(site), query, "").apply(document);
    }

    @SqlFunction("ts_headline(regconfig, json, tsquery, text) json")
    public static String ofJsonWithOptions(
            CallSite site, long config, Bytes document, TsQuery query, String options) {
        return JsonText.mapStrings(document, headline(analyzer(site, config), query, options));
    }

    @SqlFunction("ts_headline(regconfig, json, tsquery) json")
    public static String ofJson(CallSite site, long config, Bytes document, TsQuery query) {
        return JsonText.mapStrings(document, headline(analyzer(site, config), query, ""));
    }

    @SqlFunction(value = "ts_headline(json, tsquery, text) json", volatility = STABLE)
    public static String ofJsonWithOptionsByDefault(
            CallSite site, Bytes document, TsQuery query, String options) {
        return JsonText.mapStrings(document, headline(analyzer(site), query, options));
    }

    @SqlFunction(value = "ts_headline(json, tsquery) json", volatility = STABLE)
    public static String ofJsonByDefault(CallSite site, Bytes document, TsQuery query) {
        return JsonText.mapStrings(document, headline(analyzer(site), query, ""));
    }

    @SqlFunction("ts_headline(regconfig, jsonb, tsquery, text) jsonb")
    public static Jsonb ofJsonbWithOptions(
            CallSite site, long config, Jsonb document, TsQuery query, String options) {
        return JsonText.mapStrings(document, headline(analyzer(site, config), query, options));
    }

    @SqlFunction("ts_headline(regconfig, jsonb, tsquery) jsonb")
    public static Jsonb ofJsonb(CallSite site, long config, Jsonb document, TsQuery query) {
        return JsonText.mapStrings(document, headline(analyzer(site, config), query, ""));
    }

    @SqlFunction(value = "ts_headline(jsonb, tsquery, text) jsonb", volatility = STABLE)
    public static Jsonb ofJsonbWithOptionsByDefault(
            CallSite site, Jsonb document, TsQuery query, String options) {
        return JsonText.mapStrings(document, headline(analyzer(site), query, options));
    }

    @SqlFunction(value = "ts_headline(jsonb, tsquery) jsonb", volatility = STABLE)
    public static Jsonb ofJsonbByDefault(CallSite site, Jsonb document, TsQuery query) {
        return JsonText.mapStrings(document, headline(analyzer(site), query, ""));
    }

    private static UnaryOperator<String> headline(
            TextAnalyzer analyzer, TsQuery query, String options) {
        HeadlineOptions parsed = HeadlineOptions.parse(options);
        return text -> new Headline(new HeadlineText(analyzer, text, query), parsed).write();
    }
}
