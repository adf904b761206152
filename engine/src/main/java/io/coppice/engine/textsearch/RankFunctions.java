package io.coppice.engine.textsearch;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsVector;
import java.util.Objects;

/// How well a vector answers a query. The last argument's bits say by what the rank is divided.
public final class RankFunctions {
    private static final float[] DEFAULT_WEIGHTS = {0.1f, 0.2f, 0.4f, 1.0f};

    private static final int BY_LOG_LENGTH = 1;
    private static final int BY_LENGTH = 2;
    private static final int BY_COVER_GAP = 4;
    private static final int BY_LEXEMES = 8;
    private static final int BY_LOG_LEXEMES = 16;
    private static final int BY_ITSELF = 32;

    private RankFunctions() {}

    @SqlFunction("ts_rank(tsvector, tsquery) float4")
    public static double rank(Bytes vector, TsQuery query) {
        return byFrequency(DEFAULT_WEIGHTS, new TsVector(vector), query, 0);
    }

    @SqlFunction("ts_rank(tsvector, tsquery, int4) float4")
    public static double rankScaled(Bytes vector, TsQuery query, long scaling) {
        return byFrequency(DEFAULT_WEIGHTS, new TsVector(vector), query, scaling);
    }

    @SqlFunction("ts_rank(float4[], tsvector, tsquery) float4")
    public static double rankWeighted(SqlArray weights, Bytes vector, TsQuery query) {
        return byFrequency(checked(weights), new TsVector(vector), query, 0);
    }

    @SqlFunction("ts_rank(float4[], tsvector, tsquery, int4) float4")
    public static double rankWeightedScaled(
            SqlArray weights, Bytes vector, TsQuery query, long scaling) {
        return byFrequency(checked(weights), new TsVector(vector), query, scaling);
    }

    @SqlFunction("ts_rank_cd(tsvector, tsquery) float4")
    public static double coverRank(Bytes vector, TsQuery query) {
        return byCovers(DEFAULT_WEIGHTS, new TsVector(vector), query, 0);
    }

    @SqlFunction("ts_rank_cd(tsvector, tsquery, int4) float4")
    public static double coverRankScaled(Bytes vector, TsQuery query, long scaling) {
        return byCovers(DEFAULT_WEIGHTS, new TsVector(vector), query, scaling);
    }

    @SqlFunction("ts_rank_cd(float4[], tsvector, tsquery) float4")
    public static double coverRankWeighted(SqlArray weights, Bytes vector, TsQuery query) {
        return byCovers(checked(weights), new TsVector(vector), query, 0);
    }

    @SqlFunction("ts_rank_cd(float4[], tsvector, tsquery, int4) float4")
    public static double coverRankWeightedScaled(
            SqlArray weights, Bytes vector, TsQuery query, long scaling) {
        return byCovers(checked(weights), new TsVector(vector), query, scaling);
    }

    private static float byFrequency(
            float[] weights, TsVector vector, TsQuery query, long scaling) {
        if (vector.size() == 0 || query.root() == null) {
            return 0;
        }
        float rank = new FrequencyRank(weights, new SearchBudget()).of(vector, query);
        if ((scaling & BY_LOG_LENGTH) != 0) {
            rank = (float) (rank / log2(length(vector) + 1));
        }
        if ((scaling & BY_LENGTH) != 0) {
            rank /= length(vector);
        }
        if ((scaling & BY_LEXEMES) != 0) {
            rank /= vector.size();
        }
        if ((scaling & BY_LOG_LEXEMES) != 0) {
            rank = (float) (rank / log2(vector.size() + 1));
        }
        return (scaling & BY_ITSELF) != 0 ? rank / (rank + 1) : rank;
    }

    private static float byCovers(float[] weights, TsVector vector, TsQuery query, long scaling) {
        if (vector.size() == 0) {
            return 0;
        }
        CoverDensity covers = new CoverDensity(vector, query, weights);
        double rank = covers.rank();
        rank /= (scaling & BY_LOG_LENGTH) != 0 ? Math.log(length(vector) + 1) : 1;
        rank /= (scaling & BY_LENGTH) != 0 ? length(vector) : 1;
        rank /= (scaling & BY_COVER_GAP) != 0 ? covers.meanGap() : 1;
        rank /= (scaling & BY_LEXEMES) != 0 ? vector.size() : 1;
        rank /= (scaling & BY_LOG_LEXEMES) != 0 ? log2(vector.size() + 1) : 1;
        return (float) ((scaling & BY_ITSELF) != 0 ? rank / (rank + 1) : rank);
    }

    private static double log2(int number) {
        return Math.log(number) / Math.log(2);
    }

    /// The number of words, where a lexeme without positions is one.
    private static int length(TsVector vector) {
        return vector.entries().stream().mapToInt(entry -> Math.max(1, entry.marks().length)).sum();
    }

    /// A negative weight stands for the default.
    private static float[] checked(SqlArray given) {
        if (given.dimensions().size() != 1) {
            throw SqlError.of(
                    SqlState.ARRAY_SUBSCRIPT_ERROR, "array of weight must be one-dimensional");
        }
        if (given.elements().size() < DEFAULT_WEIGHTS.length) {
            throw SqlError.of(SqlState.ARRAY_SUBSCRIPT_ERROR, "array of weight is too short");
        }
        if (given.elements().stream().anyMatch(Objects::isNull)) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "array of weight must not contain nulls");
        }
        float[] weights = DEFAULT_WEIGHTS.clone();
        for (int i = 0; i < weights.length; i++) {
            if (given.elements().get(i) instanceof Double weight && weight >= 0) {
                if (weight > 1) {
                    throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "weight out of range");
                }
                weights[i] = weight.floatValue();
            }
        }
        return weights;
    }
}
