package io.coppice.engine.function.extension;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;

/// `pg_trgm`: how alike two texts are, by the [Trigrams] that they share.
@SqlExtension("pg_trgm")
public final class TrigramFunctions {
    /// The least similarity that an operator accepts.
    public enum Threshold {
        SIMILARITY("pg_trgm.similarity_threshold", 0.3),
        WORD("pg_trgm.word_similarity_threshold", 0.6),
        STRICT_WORD("pg_trgm.strict_word_similarity_threshold", 0.5);

        public final String setting;
        public final double initial;

        Threshold(String setting, double initial) {
            this.setting = setting;
            this.initial = initial;
        }

        public double in(Environment environment) {
            String value = environment.settings().get(setting);
            return value == null ? initial : Double.parseDouble(value);
        }
    }

    private TrigramFunctions() {}

    @SqlFunction("show_trgm(text) text[]")
    public static SqlArray show(String text) {
        return SqlArray.of(SqlType.TEXT, Lists.map(Trigrams.shown(text), each -> Bytes.of(each)));
    }

    @SqlFunction(value = "show_limit() float4", volatility = STABLE)
    public static double limit(CallSite site) {
        return (float) Threshold.SIMILARITY.in(site.environment());
    }

    @SqlFunction("similarity(text, text) float4")
    public static double similarity(CallSite site, String left, Bytes right) {
        int[] first = Trigrams.of(left);
        int[] second = site.memo(1, right, text -> Trigrams.of(text.toString()));
        int shared = 0;
        for (int i = 0, j = 0; i < first.length && j < second.length; ) {
            int order = Integer.compare(first[i], second[j]);
            shared += order == 0 ? 1 : 0;
            i += order <= 0 ? 1 : 0;
            j += order >= 0 ? 1 : 0;
        }
        return shared == 0 ? 0 : (float) shared / (first.length + second.length - shared);
    }

    @SqlFunction(value = "%(text, text) bool", volatility = STABLE)
    public static boolean isSimilar(CallSite site, String left, Bytes right) {
        return similarity(site, left, right) >= Threshold.SIMILARITY.in(site.environment());
    }

    @SqlFunction("<->(text, text) float4")
    public static double distance(CallSite site, String left, Bytes right) {
        return complement(similarity(site, left, right));
    }

    @SqlFunction("word_similarity(text, text) float4")
    public static double wordSimilarity(String sought, String text) {
        return WordSimilarity.of(sought, text, false);
    }

    @SqlFunction(value = "<%(text, text) bool", volatility = STABLE)
    public static boolean isIn(CallSite site, String sought, String text) {
        return wordSimilarity(sought, text) >= Threshold.WORD.in(site.environment());
    }

    @SqlFunction(value = "%>(text, text) bool", volatility = STABLE)
    public static boolean has(CallSite site, String text, String sought) {
        return isIn(site, sought, text);
    }

    @SqlFunction("<<->(text, text) float4")
    public static double wordDistance(String sought, String text) {
        return complement(wordSimilarity(sought, text));
    }

    @SqlFunction("<->>(text, text) float4")
    public static double wordDistanceFrom(String text, String sought) {
        return wordDistance(sought, text);
    }

    @SqlFunction("strict_word_similarity(text, text) float4")
    public static double strictSimilarity(String sought, String text) {
        return WordSimilarity.of(sought, text, true);
    }

    @SqlFunction(value = "<<%(text, text) bool", volatility = STABLE)
    public static boolean isStrictlyIn(CallSite site, String sought, String text) {
        return strictSimilarity(sought, text) >= Threshold.STRICT_WORD.in(site.environment());
    }

    @SqlFunction(value = "%>>(text, text) bool", volatility = STABLE)
    public static boolean hasStrictly(CallSite site, String text, String sought) {
        return isStrictlyIn(site, sought, text);
    }

    @SqlFunction("<<<->(text, text) float4")
    public static double strictDistance(String sought, String text) {
        return complement(strictSimilarity(sought, text));
    }

    @SqlFunction("<->>>(text, text) float4")
    public static double strictDistanceFrom(String text, String sought) {
        return strictDistance(sought, text);
    }

    private static float complement(double similarity) {
        return (float) (1 - similarity);
    }
}
