package io.coppice.engine.textsearch;

import static io.coppice.engine.function.CastContext.EXPLICIT;
import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TextSearchConfig;
import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsVector;
import org.jspecify.annotations.Nullable;

/// Makes vectors and queries of text, and matches them. A function that is given no configuration takes the
/// session's, and so is only stable.
public final class TextSearchFunctions {
    public static final String SETTING = "default_text_search_config";
    public static final String INITIAL_CONFIG = "pg_catalog.english";

    private TextSearchFunctions() {}

    @SqlFunction(value = "get_current_ts_config() regconfig", volatility = STABLE)
    public static long currentConfig(CallSite site) {
        String name = site.environment().settings().get(SETTING);
        return (name == null ? TextSearchConfig.ENGLISH : TextSearchConfig.named(name)).oid();
    }

    @SqlFunction(value = "pg_ts_config_is_visible(oid) bool", volatility = STABLE)
    public static @Nullable Boolean isVisible(long config) {
        return TextSearchConfig.find(config).map(_ -> true).orElse(null);
    }

    static TextAnalyzer analyzer(CallSite site, long config) {
        return site.memo(config, oid -> new TextAnalyzer(TextSearchConfig.withOid(oid)));
    }

    static TextAnalyzer analyzer(CallSite site) {
        return site.memo(
                site.environment().settings().getOrDefault(SETTING, INITIAL_CONFIG),
                name -> new TextAnalyzer(TextSearchConfig.named(name)));
    }

    @SqlCast(value = "text, varchar -> regconfig", context = EXPLICIT, volatility = STABLE)
    public static long configNamed(CallSite site, Bytes name) {
        return (Long) site.resultType().parse(name, site.textContext());
    }

    @SqlFunction("to_tsvector(regconfig, text) tsvector")
    public static Bytes toVector(CallSite site, long config, String text) {
        return vector(analyzer(site, config), text).bytes();
    }

    @SqlFunction(value = "to_tsvector(text) tsvector", volatility = STABLE)
    public static Bytes toVectorByDefault(CallSite site, String text) {
        return vector(analyzer(site), text).bytes();
    }

    private static TsVector vector(TextAnalyzer analyzer, String text) {
        TsVectorBuilder builder = new TsVectorBuilder(analyzer);
        builder.add(text);
        return builder.build();
    }

    @SqlFunction("to_tsquery(regconfig, text) tsquery")
    public static TsQuery toQuery(CallSite site, long config, String text) {
        return new TsQueryBuilder(analyzer(site, config)).withOperators(text);
    }

    @SqlFunction(value = "to_tsquery(text) tsquery", volatility = STABLE)
    public static TsQuery toQueryByDefault(CallSite site, String text) {
        return new TsQueryBuilder(analyzer(site)).withOperators(text);
    }

    @SqlFunction("plainto_tsquery(regconfig, text) tsquery")
    public static TsQuery plainQuery(CallSite site, long config, String text) {
        return new TsQueryBuilder(analyzer(site, config)).allWords(text);
    }

    @SqlFunction(value = "plainto_tsquery(text) tsquery", volatility = STABLE)
    public static TsQuery plainQueryByDefault(CallSite site, String text) {
        return new TsQueryBuilder(analyzer(site)).allWords(text);
    }

    @SqlFunction("phraseto_tsquery(regconfig, text) tsquery")
    public static TsQuery phraseQuery(CallSite site, long config, String text) {
        return new TsQueryBuilder(analyzer(site, config)).phrase(text);
    }

    @SqlFunction(value = "phraseto_tsquery(text) tsquery", volatility = STABLE)
    public static TsQuery phraseQueryByDefault(CallSite site, String text) {
        return new TsQueryBuilder(analyzer(site)).phrase(text);
    }

    @SqlFunction("websearch_to_tsquery(regconfig, text) tsquery")
    public static TsQuery webQuery(CallSite site, long config, String text) {
        return new TsQueryBuilder(analyzer(site, config)).webSearch(text);
    }

    @SqlFunction(value = "websearch_to_tsquery(text) tsquery", volatility = STABLE)
    public static TsQuery webQueryByDefault(CallSite site, String text) {
        return new TsQueryBuilder(analyzer(site)).webSearch(text);
    }

    @SqlFunction("@@(tsvector, tsquery) bool")
    @SqlFunction("@@@(tsvector, tsquery) bool")
    @SqlFunction("ts_match_vq(tsvector, tsquery) bool")
    public static boolean matches(Bytes vector, TsQuery query) {
        return QueryMatcher.matches(new TsVector(vector), query);
    }

    @SqlFunction("@@(tsquery, tsvector) bool")
    @SqlFunction("@@@(tsquery, tsvector) bool")
    @SqlFunction("ts_match_qv(tsquery, tsvector) bool")
    public static boolean isMatchedBy(TsQuery query, Bytes vector) {
        return matches(vector, query);
    }

    @SqlFunction(value = "@@(text, tsquery) bool", volatility = STABLE)
    public static boolean textMatches(CallSite site, String text, TsQuery query) {
        return QueryMatcher.matches(vector(analyzer(site), text), query);
    }

    @SqlFunction(value = "@@(text, text) bool", volatility = STABLE)
    public static boolean textHasWords(CallSite site, String text, String words) {
        return textMatches(site, text, plainQueryByDefault(site, words));
    }
}
