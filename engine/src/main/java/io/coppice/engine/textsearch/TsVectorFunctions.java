package io.coppice.engine.textsearch;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TsVector;
import io.coppice.engine.types.TsVector.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Takes vectors apart, and makes new ones of them.
public final class TsVectorFunctions {
    private TsVectorFunctions() {}

    @SqlFunction("length(tsvector) int4")
    public static long length(Bytes vector) {
        return new TsVector(vector).size();
    }

    @SqlFunction("strip(tsvector) tsvector")
    public static Bytes strip(Bytes vector) {
        return pack(Lists.map(new TsVector(vector).lexemes(), Entry::new));
    }

    /// The positions of the second follow those of the first.
    @SqlFunction("||(tsvector, tsvector) tsvector")
    @SqlFunction("tsvector_concat(tsvector, tsvector) tsvector")
    public static Bytes concatenate(Bytes first, Bytes second) {
        List<Entry> entries = new ArrayList<>(entries(first));
        int last =
                TsVector.position(
                        entries.stream()
                                .flatMapToInt(entry -> Arrays.stream(entry.marks()))
                                .max()
                                .orElse(0));
        for (Entry entry : entries(second)) {
            entries.add(
                    remark(
                            entry,
                            mark ->
                                    TsVector.mark(
                                            TsVector.position(mark) + last,
                                            TsVector.weight(mark))));
        }
        return pack(entries);
    }

    @SqlFunction("setweight(tsvector, char) tsvector")
    public static Bytes setWeight(Bytes vector, Bytes letter) {
        return reweigh(vector, weightOf(letter), _ -> true);
    }

    @SqlFunction("setweight(tsvector, char, text[]) tsvector")
    public static Bytes setWeightOf(Bytes vector, Bytes letter, SqlArray lexemes) {
        return reweigh(vector, weightOf(letter), new HashSet<>(lexemes.elements())::contains);
    }

    private static Bytes reweigh(Bytes vector, int weight, Predicate<Bytes> chosen) {
        IntUnaryOperator change = mark -> TsVector.mark(TsVector.position(mark), weight);
        return pack(
                Lists.map(
                        entries(vector),
                        entry -> chosen.test(entry.lexeme()) ? remark(entry, change) : entry));
    }

    @SqlFunction("ts_delete(tsvector, text) tsvector")
    public static Bytes delete(Bytes vector, Bytes lexeme) {
        return pack(Lists.filter(entries(vector), entry -> !entry.lexeme().equals(lexeme)));
    }

    @SqlFunction("ts_delete(tsvector, text[]) tsvector")
    public static Bytes deleteAll(Bytes vector, SqlArray lexemes) {
        Set<@Nullable Object> unwanted = new HashSet<>(lexemes.elements());
        return pack(Lists.filter(entries(vector), entry -> !unwanted.contains(entry.lexeme())));
    }

    @SqlFunction("ts_filter(tsvector, char[]) tsvector")
    public static Bytes filter(Bytes vector, SqlArray letters) {
        BitSet wanted = new BitSet();
        letters.elements().forEach(letter -> wanted.set(weightOf(present(letter, "weight"))));
        List<Entry> kept = new ArrayList<>();
        for (Entry entry : entries(vector)) {
            int[] marks =
                    Arrays.stream(entry.marks())
                            .filter(mark -> wanted.get(TsVector.weight(mark)))
                            .toArray();
            if (marks.length > 0) {
                kept.add(new Entry(entry.lexeme(), marks));
            }
        }
        return pack(kept);
    }

    @SqlFunction("array_to_tsvector(text[]) tsvector")
    public static Bytes fromArray(SqlArray lexemes) {
        List<Entry> entries = new ArrayList<>();
        for (Object element : lexemes.elements()) {
            Bytes lexeme = present(element, "lexeme");
            if (lexeme.length() == 0) {
                throw SqlError.of(
                        SqlState.ZERO_LENGTH_CHARACTER_STRING,
                        "lexeme array may not contain empty strings");
            }
            entries.add(new Entry(lexeme));
        }
        return pack(entries);
    }

    @SqlFunction("tsvector_to_array(tsvector) text[]")
    public static SqlArray toArray(Bytes vector) {
        return SqlArray.of(SqlType.TEXT, new TsVector(Bytes.of(vector.toArray())).lexemes());
    }

    @SqlFunction("unnest(tsvector) setof (lexeme text, positions int2[], weights text[])")
    public static Iterator<@Nullable Object[]> unnest(Bytes vector) {
        return entries(Bytes.of(vector.toArray())).stream()
                .<@Nullable Object[]>map(TsVectorFunctions::row)
                .iterator();
    }

    private static @Nullable Object[] row(Entry entry) {
        return new @Nullable Object[] {
            entry.lexeme(),
            perMark(entry, SqlType.INT2, mark -> (long) TsVector.position(mark)),
            perMark(
                    entry,
                    SqlType.TEXT,
                    mark ->
                            Bytes.of(
                                    String.valueOf(TsVector.WEIGHTS.charAt(TsVector.weight(mark)))))
        };
    }

    private static @Nullable SqlArray perMark(Entry entry, SqlType type, IntFunction<Object> part) {
        return entry.marks().length == 0
                ? null
                : SqlArray.of(type, Arrays.stream(entry.marks()).mapToObj(part).toList());
    }

    private static Bytes present(@Nullable Object element, String what) {
        if (element == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "%s array may not contain nulls", what);
        }
        return (Bytes) element;
    }

    private static int weightOf(Bytes letter) {
        int weight = TsVector.WEIGHTS.indexOf(letter.toString().toUpperCase(Locale.ROOT));
        if (weight < 0 || letter.length() != 1) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "unrecognized weight: \"%s\"", letter);
        }
        return weight;
    }

    private static Entry remark(Entry entry, IntUnaryOperator change) {
        return new Entry(entry.lexeme(), Arrays.stream(entry.marks()).map(change).toArray());
    }

    private static List<Entry> entries(Bytes vector) {
        return new TsVector(vector).entries();
    }

    private static Bytes pack(List<Entry> entries) {
        return TsVector.of(entries).bytes();
    }
}
