package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.console.ConsoleConnection;
import io.coppice.regress.Layout;
import io.coppice.regress.Suite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// The runner itself notices a wrong answer, and nothing else.
class SuiteTest {
    private static final String SQL = "-- Two rows.\nVALUES (2), (1);\nSELECT 1 / 0;\n";
    private static final String OUT =
            "VALUES (2), (1);\ncolumn1\n1\n2\n\nSELECT 1 / 0;\nERROR 22012: division by zero\n";

    @RegisterExtension final TestDatabase database = new TestDatabase();
    @TempDir Path folder;

    @Test
    void filesSavedOnWindowsPass() throws Exception {
        assertThat(
                        differences(
                                "\uFEFF" + SQL.replace("\n", "\r\n"),
                                "\uFEFF" + OUT.replace("\n", "\r\n")))
                .isEmpty();
    }

    @Test
    void aWrongRowIsShownUnderItsStatement() throws Exception {
        assertThat(differences(SQL, OUT.replace("\n2\n", "\n3\n")))
                .containsExactly("  VALUES (2), (1);\n  column1\n  1\n- 3\n+ 2");
    }

    @Test
    void aStatementWithNoRecordedAnswerFails() throws Exception {
        assertThat(differences(SQL + "SELECT 5;", OUT))
                .singleElement()
                .asString()
                .startsWith("+ SELECT 5;");
    }

    private List<String> differences(String sql, String out) throws Exception {
        Files.writeString(folder.resolve("mine.out"), out);
        try (ConsoleConnection server = ConsoleConnection.open(database.url(), new Properties())) {
            return new Suite(Files.writeString(folder.resolve("mine.sql"), sql))
                    .differences(server, Layout.SHARDED);
        }
    }
}
