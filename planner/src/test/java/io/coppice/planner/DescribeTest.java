package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.engine.error.SqlError;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.ast.Query;
import io.coppice.sql.parser.Parser;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescribeTest {
    private final ShopCatalog shop = new ShopCatalog();

    private StatementDescription describe(String sql) {
        return Planner.describe(ShopCatalog.parse(sql).node(), List.of(), shop.context());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
        SELECT 1 FROM orders WHERE id = $1 AND day < $2 LIMIT $3     | [integer, date, bigint]
        SELECT $1, $2::real + $3, length($4)                         | [text, real, real, text]
        SELECT 1 FROM orders WHERE $1 IS NULL OR total = $1          | [numeric]
        SELECT 1 FROM orders WHERE id = ANY ($1) AND note IN ($2, $3) | [integer[], text, text]
        INSERT INTO memo SELECT $1, $2                               | [integer, text]
        UPDATE orders SET day = $2 WHERE $1 IN (SELECT id FROM memo) | [integer, date]
        """)
    void parametersTakeTheTypeOfWhatTheyMeet(String sql, String types) {
        assertThat(describe(sql).parameterTypes()).hasToString(types);
    }

    /// The states and positions are PostgreSQL's.
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
        SELECT * FROM missing                               | 42P01 | 15
        SELECT id, nope FROM memo                           | 42703 | 12
        SELECT m.id FROM memo                               | 42P01 | 8
        SELECT id FROM memo, product                        | 42702 | 8
        SELECT id + body FROM memo                          | 42883 | 11
        SELECT 1, upper(id) FROM memo                       | 42883 | 11
        SELECT id FROM memo WHERE id + 1                    | 42804 | 27
        SELECT id FROM memo WHERE id = 'x'                  | 22P02 | 32
        SELECT id, body FROM memo GROUP BY id               | 42803 | 12
        SELECT id FROM memo WHERE count(*) > 1              | 42803 | 27
        SELECT id FROM memo ORDER BY 3                      | 42P10 | 30
        SELECT id::nope FROM memo                           | 42704 | 12
        SELECT id FROM memo UNION SELECT body FROM memo     | 42804 | 34
        INSERT INTO memo VALUES (1, 'a', 2)                 | 42601 | 34
        UPDATE memo SET id = body                           | 42804 | 22
        """)
    void anErrorNamesItsKindAndPlace(String sql, String state, String position) {
        assertThatExceptionOfType(SqlError.class)
                .isThrownBy(() -> describe(sql))
                .satisfies(
                        error -> {
                            assertThat(error.state().code()).isEqualTo(state);
                            assertThat(error.report().fields())
                                    .containsEntry(SqlError.Field.POSITION, position);
                        });
    }

    @Test
    void aParameterThatIsNeverUsedHasNoType() {
        assertThatThrownBy(() -> describe("SELECT $2"))
                .hasMessage("could not determine data type of parameter $1");
    }

    @Test
    void aColumnRemembersItsTableThroughSubqueries() {
        assertThat(describe("SELECT b, upper(b) FROM (SELECT body AS b FROM memo) m").columns())
                .extracting(ResultColumn::name, ResultColumn::columnId)
                .containsExactly(tuple("b", 2), tuple("upper", 0));
    }

    @Test
    void aDefinitionDependsOnTheColumnsThatItUses() {
        Query query = Parser.query("SELECT total FROM orders JOIN memo USING (id) WHERE note > ''");
        Definition definition =
                DefinitionWriter.define(query, List.of(), new ShopCatalog().context());
        assertThat(definition.references())
                .map(ObjectAddress::columnId)
                .containsExactlyInAnyOrder(1, 4, 5, 1);
    }
}
