package io.coppice.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptTest {
    @Test
    void aSemicolonEndsAStatementOnlyOutsideQuotesCommentsAndParentheses() throws IOException {
        List<String> statements =
                List.of(
                        "SELECT ';', 'it''s;', \"a;\";",
                        "SELECT E'\\';''\\';', e'\\\\', type'\\';",
                        "SELECT $x$ $$; $x$, a$b$, $1;",
                        "SELECT /* ; /* ; */ ; */ 1 -- ;\n;",
                        "SELECT (1;\n2);");

        assertThat(items(Script.typed("-- first\n" + String.join(" /* between */ ", statements))))
                .map(Script.Item::text)
                .isEqualTo(statements);
    }

    @Test
    void itemsKnowTheirLineAndWhetherTheyAreWhole() throws IOException {
        assertThat(items(Script.typed("\uFEFF\\x on\r\n\r\nSELECT\r\n1 \\g\rSELECT 'open;")))
                .containsExactly(
                        new Script.Item("\\x on", 1, true),
                        new Script.Item("SELECT\n1", 3, true),
                        new Script.Item("\\g", 4, true),
                        new Script.Item("SELECT 'open;", 5, false));
    }

    @Test
    void dataThatACopyLeavesUnreadIsNotTakenForStatements() throws IOException {
        Script script = Script.typed("copy t from stdin;\nDROP TABLE t;\n\\.\nSELECT 1;");

        assertThat(script.next().isCopyIn()).isTrue();
        script.copyData().close();
        assertThat(items(script)).map(Script.Item::text).containsExactly("SELECT 1;");
    }

    @Test
    void anotherEncodingIsRefusedByName() {
        for (Charset charset :
                List.of(
                        StandardCharsets.ISO_8859_1,
                        StandardCharsets.UTF_16,
                        StandardCharsets.UTF_16LE)) {
            assertThatThrownBy(
                            () ->
                                    items(
                                            new Script(
                                                    "a.sql",
                                                    new ByteArrayInputStream(
                                                            "SELECT 'é';".getBytes(charset)))))
                    .hasMessageStartingWith("a.sql is not UTF-8");
        }
    }

    private static List<Script.Item> items(Script script) throws IOException {
        List<Script.Item> items = new ArrayList<>();
        for (Script.Item item = script.next(); item != null; item = script.next()) {
            items.add(item);
        }
        return items;
    }
}
