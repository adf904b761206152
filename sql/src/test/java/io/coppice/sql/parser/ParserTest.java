package io.coppice.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Sourced;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
    /// The tree, without the places that its parts were written at.
    private static String shape(Object tree) {
        return tree.toString().replaceAll("position=\\d+", "");
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = "==>",
            quoteCharacter = '`',
            textBlock =
                    """
        a OR b AND NOT c = d          ==> a OR (b AND (NOT (c = d)))
        1 + a::int * -b ^ 2           ==> 1 + ((a::int) * ((-b) ^ 2))
        a - b - c                     ==> (a - b) - c
        a -> 'x' ->> 'y' = b || c + 1 ==> ((a -> 'x') ->> 'y') = (b || (c + 1))
        a = b IS NULL                 ==> (a = b) IS NULL
        a BETWEEN 1 AND 2 AND b       ==> (a BETWEEN 1 AND 2) AND b
        a < b LIKE c                  ==> a < (b LIKE c)
        a:x.y::text                   ==> (a:x.y)::text
        a*-1                          ==> a * (-1)
        a != b                        ==> a <> b
        a OPERATOR(pg_catalog.*) b + c ==> a OPERATOR(pg_catalog.*) (b + c)
        CAST(a AS double precision)   ==> a::float8
        Mixed /* a /* nested */ one */ ==> "mixed"
        """)
    void expressionsGroupAsInPostgres(String written, String meaning) {
        assertThat(shape(Parser.expression(written))).isEqualTo(shape(Parser.expression(meaning)));
    }

    @Test
    void intersectBindsTighterThanUnion() {
        assertThat(shape(Parser.query("SELECT 1 UNION SELECT 2 INTERSECT SELECT 3")))
                .isEqualTo(shape(Parser.query("SELECT 1 UNION (SELECT 2 INTERSECT SELECT 3)")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = "==>",
            quoteCharacter = '`',
            textBlock =
                    """
        'it''s'            ==> it's
        E'\\x41\\101\\u00e9\\''  ==> AAé'
        $q$a 'b' $$ c$q$   ==> a 'b' $$ c
        U&'d\\0061t'        ==> dat
        'a\\b'              ==> a\\b
        1_000              ==> 1000
        0x1F               ==> 31
        """)
    void literalsReadAsTheirValues(String written, String value) {
        assertThat(((Expression.Literal) Parser.expression(written)).text()).isEqualTo(value);
    }

    @Test
    void statementsSplitAtSemicolonsOutsideQuotesAndComments() {
        assertThat(Parser.parse("SELECT ';' -- ;\n ;; SELECT $$;$$, \";\""))
                .extracting(Sourced::text)
                .containsExactly("SELECT ';'", "SELECT $$;$$, \";\"");
    }

    /// The positions are PostgreSQL's, which count characters.
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
        SELEC 1                      | 1
        SELECT 1 +                   | 11
        SELECT '😀', FROM t          | 13
        SELECT 1 < 2 < 3             | 14
        SELECT 'open                 | 8
        SELECT 1; SELECT (1          | 20
        SELECT 12abc                 | 8
        INSERT INTO t VALUES         | 21
        CREATE TABLE t (select int)  | 17
        CREATE TABLE t (a int REFERENCES u ON DELETE CASCADE ON DELETE RESTRICT) | 57
        """)
    void aSyntaxErrorNamesItsPlace(String sql, String position) {
        assertThatExceptionOfType(SqlError.class)
                .isThrownBy(() -> Parser.parse(sql))
                .satisfies(
                        error -> {
                            assertThat(error.state()).isEqualTo(SqlState.SYNTAX_ERROR);
                            assertThat(error.report().fields())
                                    .containsEntry(SqlError.Field.POSITION, position);
                        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE EVENT TRIGGER t ON sql_drop EXECUTE FUNCTION f()",
                "CREATE RULE r AS ON INSERT TO a DO NOTHING",
            })
    void whatPostgresHasAndCoppiceLacksIsRefusedAsSuch(String sql) {
        assertThatExceptionOfType(SqlError.class)
                .isThrownBy(() -> Parser.parse(sql))
                .extracting(SqlError::state)
                .isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
    }

    @Test
    void nestingPastTheLimitIsRefused() {
        assertThatExceptionOfType(SqlError.class)
                .isThrownBy(
                        () ->
                                Parser.parse(
                                        "SELECT "
                                                + "(".repeat(100_000)
                                                + "1"
                                                + ")".repeat(100_000)))
                .extracting(SqlError::state)
                .isEqualTo(SqlState.STATEMENT_TOO_COMPLEX);
    }

    @Test
    void anyMixOfAStatementsTokensIsReadOrRefusedInSqlTerms() {
        List<String> tokens =
                List.of(
                        "WITH w ( a ) AS ( SELECT DISTINCT a . b , * , - 1 :: int [ ] , f ( x ORDER BY y ) OVER ( ROWS 1 PRECEDING ) FROM t JOIN u USING ( k ) WHERE a NOT IN ( 'x' , $1 ) GROUP BY CUBE ( a ) ) UPDATE t SET a = CASE WHEN b THEN 1 END ; CREATE TABLE t ( a int PRIMARY KEY )"
                                .split(" "));
        Random random = new Random(7);
        for (int round = 0; round < 5000; round++) {
            List<String> changed = new ArrayList<>(tokens);
            Collections.swap(changed, random.nextInt(tokens.size()), random.nextInt(tokens.size()));
            String sql = String.join(" ", changed.subList(0, 1 + random.nextInt(tokens.size())));
            Throwable failure = catchThrowable(() -> Parser.parse(sql));
            assertThat(failure)
                    .as(sql)
                    .satisfiesAnyOf(
                            none -> assertThat(none).isNull(),
                            some -> assertThat(some).isInstanceOf(SqlError.class));
        }
    }
}
