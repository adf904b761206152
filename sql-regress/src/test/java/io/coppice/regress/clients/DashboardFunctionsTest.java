package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// `time_bucket` and `approx_percentile`, which PostgreSQL lacks, against the functions that it has.
class DashboardFunctionsTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @ParameterizedTest
    @CsvSource({
        "1 hour, hour",
        "1 day, day",
        "1 week, week",
        "1 month, month",
        "3 months, quarter",
        "1 year, year"
    })
    void bucketsOfOneUnitAreItsTruncationInUtc(String width, String unit) throws SQLException {
        database.run("SET TIME ZONE 'Asia/Kolkata'");

        assertThat(
                        database.run(
                                """
                                SELECT bool_and(time_bucket('%1$s', at) = date_trunc('%2$s', at, 'UTC')),
                                       bool_and(time_bucket('%1$s', at::timestamp) = date_trunc('%2$s', at::timestamp))
                                FROM generate_series(timestamptz '1968-01-01', '2030-01-01', '10007 minutes') at
                                """
                                        .formatted(width, unit)))
                .isEqualTo("t|t");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'15 minutes', timestamp '2026-03-01 10:44:59'|2026-03-01 10:30:00",
                "'1 day', timestamp '2026-03-01 05:00', '2030-01-01 06:00'|2026-02-28 06:00:00",
                "'1 month', timestamp '2026-03-30', '2000-01-31'|2026-02-28 00:00:00",
                "'1 year', timestamp '1999-03-31', '2020-04-01'|1998-04-01 00:00:00",
                "'1 month', timestamp 'infinity'|infinity",
                "'1 week', date '2026-03-01'|2026-02-23"
            })
    void bucketsStartFromTheirOrigin(String arguments, String start) throws SQLException {
        assertThat(database.run("SELECT time_bucket(" + arguments + ")::text")).isEqualTo(start);
    }

    @Test
    void percentilesOverShardsAreWithinAHundredthInRank() throws SQLException {
        database.createDistributed("hit", "id int, millis int");
        database.run(
                "INSERT INTO hit SELECT n, 1e7 / (1 + n * 7919 % 20011) FROM generate_series(1, 20000) n");
        database.run("INSERT INTO hit VALUES (0, NULL)");

        for (double fraction : new double[] {0.02, 0.5, 0.9, 0.98}) {
            assertThat(
                            database.run(
                                    """
                                    SELECT approx_percentile(millis, %1$s)
                                        BETWEEN percentile_disc(%1$s - 0.01) WITHIN GROUP (ORDER BY millis)
                                        AND percentile_disc(%1$s + 0.01) WITHIN GROUP (ORDER BY millis)
                                    FROM hit
                                    """
                                            .formatted(fraction)))
                    .isEqualTo("t");
        }
        assertThat(
                        database.run(
                                """
                                SELECT approx_percentile(millis, 0) = min(millis), approx_percentile(millis, 1) = max(millis),
                                       approx_percentile(millis, 0.5) FILTER (WHERE id = 0) IS NULL
                                FROM hit
                                """))
                .isEqualTo("t|t|t");
        assertThat(
                        database.run(
                                "SELECT approx_percentile(millis, 0.3) = percentile_disc(0.3) WITHIN GROUP (ORDER BY millis)"
                                        + " FROM hit WHERE id < 700"))
                .isEqualTo("t");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "time_bucket('0', now())|22023",
                "time_bucket('1 month 1 day', now())|22023",
                "time_bucket('1 hour', current_date)|22023",
                "approx_percentile(n, 1.5)|22003",
                "approx_percentile(n * 'NaN'::float8, 0.5)|22003",
                "approx_percentile(n, n / 10.0)|22023"
            })
    void refusesWhatHasNoAnswer(String call, String state) {
        assertThatThrownBy(() -> database.run("SELECT " + call + " FROM generate_series(1, 2) n"))
                .hasFieldOrPropertyWithValue("SQLState", state);
    }
}
