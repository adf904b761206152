package io.coppice.engine.textsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TextSearchConfig;
import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsVector;
import io.coppice.engine.types.TypeKind;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/// Binary forms, damaged input, and what lies at and past the limits.
class TextSearchLimitsTest {
    private static final SqlType VECTOR = SqlType.of(TypeKind.TSVECTOR);
    private static final SqlType QUERY = SqlType.of(TypeKind.TSQUERY);

    /// @param hex what PostgreSQL sends for it
    private record Sample(SqlType type, String text, String hex) {}

    private static final List<Sample> SAMPLES =
            List.of(
                    new Sample(VECTOR, "'a' 'b':1A,300", "000000026100000062000002c001012c"),
                    new Sample(
                            QUERY,
                            "!'a':*B & ( 'b' <3> 'c' | 'd' )",
                            "00000008020202030100006400020400030100006300010000620002010104016100"));

    private final TextAnalyzer english = new TextAnalyzer(TextSearchConfig.ENGLISH);

    @Test
    void binaryFormsAreThoseOfPostgres() {
        for (Sample sample : SAMPLES) {
            SqlType type = sample.type();
            byte[] binary = HexFormat.of().parseHex(sample.hex());
            assertThat(type.encode(type.parse(sample.text(), TextContext.UTC))).isEqualTo(binary);
            assertThat(type.toText(type.decode(binary), TextContext.UTC)).isEqualTo(sample.text());
        }
    }

    @Test
    void whatIsAcceptedOfADamagedBinaryFormSurvivesADump() {
        Random random = new Random(Long.getLong("seed", 1));
        for (int i = 0; i < 20_000; i++) {
            Sample sample = SAMPLES.get(i % SAMPLES.size());
            SqlType type = sample.type();
            byte[] binary = HexFormat.of().parseHex(sample.hex());
            binary[random.nextInt(binary.length)] =
                    (byte) random.nextInt(random.nextBoolean() ? 5 : 256);
            Object value;
            try {
                value = type.decode(binary);
            } catch (SqlError error) {
                assertThat(error.code()).isIn("22P03", "22021", "22023", "08P01");
                continue;
            }
            String text = type.toText(value, TextContext.UTC);
            assertThat(type.toText(type.parse(text, TextContext.UTC), TextContext.UTC))
                    .isEqualTo(text);
        }
    }

    @Test
    void theDeepestQueryIsReadBackAndMatched() {
        int operators = TsQuery.MAX_DEPTH - 1;
        TsQuery deepest = query("a <0> (".repeat(operators) + "a" + ")".repeat(operators));
        assertThat(query(deepest.toString())).isEqualTo(deepest);
        assertThat(QUERY.decode(QUERY.encode(deepest))).isEqualTo(deepest);
        assertThat(QueryMatcher.matches(new TsVector(vector("a:1")), deepest)).isTrue();
        assertFails("54001", () -> TsQueryFunctions.not(deepest));
    }

    @Test
    void deeperAndLargerQueriesAreRefused() {
        assertFails("54001", () -> query("(".repeat(1_000_000)));
        assertFails("54001", () -> query("!".repeat(1_000_000)));
        assertFails("54001", () -> query("a & ".repeat(5000) + "a"));
        assertFails("54001", () -> new TsQueryBuilder(english).webSearch("-".repeat(5000) + "cat"));
        assertFails(
                "54001",
                () -> QUERY.decode(HexFormat.of().parseHex("00001388" + "0201".repeat(5000))));
        assertFails("54000", () -> new TsQueryBuilder(english).allWords("cat ".repeat(1_000_000)));
        assertFails("54000", () -> query(("(" + "a|".repeat(200) + "a)&").repeat(200) + "a"));
    }

    @Test
    void aLargerVectorIsRefused() {
        assertThat(TsVectorFunctions.length(vector(lexemes(100_000, "")))).isEqualTo(100_000);
        assertFails("54000", () -> vector(lexemes(200_000, "")));
    }

    @Test
    void aLongTextKeepsTheFirstPositionsOfEachWord() {
        TsVectorBuilder builder = new TsVectorBuilder(english);
        builder.add("oak_".repeat(1_100_000) + " " + "x".repeat(3000) + " elm");
        TsVector vector = builder.build();
        assertThat(vector.lexemes()).containsExactly(Bytes.of("elm"), Bytes.of("oak"));
        assertThat(vector.marks(0)).containsExactly(TsVector.mark(TsVector.MAX_POSITION, 0));
        assertThat(vector.marks(1)).hasSize(255);
    }

    @Test
    void endlessRankingIsRefused() {
        Bytes vector = vector(lexemes(80_000, ":1"));
        assertFails("54000", () -> RankFunctions.coverRank(vector, query("w:* <-> x")));
    }

    @Test
    void endlessHighlightingIsRefused() {
        TsQuery query = query("oak");
        HeadlineText text = new HeadlineText(english, "oak elm ".repeat(8000), query);
        HeadlineOptions options = HeadlineOptions.parse("MinWords=100000, MaxWords=200000");
        assertFails("54000", () -> new Headline(text, options).write());
    }

    private static String lexemes(int count, String suffix) {
        return IntStream.range(0, count)
                .mapToObj(i -> "w" + i + suffix)
                .collect(Collectors.joining(" "));
    }

    private static Bytes vector(String text) {
        return (Bytes) VECTOR.parse(text, TextContext.UTC);
    }

    private static TsQuery query(String text) {
        return (TsQuery) QUERY.parse(text, TextContext.UTC);
    }

    private static void assertFails(String code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SqlError.class, error -> assertThat(error.code()).isEqualTo(code));
    }
}
