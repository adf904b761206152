package io.coppice.regress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.embedded.EmbeddedCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// Every suite gives PostgreSQL's answers on every layout.
class SuitesTest {
    @TempDir static Path folder;

    @TestFactory
    Stream<DynamicNode> single() throws Exception {
        return suitesOn(Layout.SINGLE);
    }

    @TestFactory
    Stream<DynamicNode> sharded() throws Exception {
        return suitesOn(Layout.SHARDED);
    }

    @TestFactory
    @Tag("cluster")
    Stream<DynamicNode> remote() throws Exception {
        return suitesOn(Layout.REMOTE);
    }

    private static Stream<DynamicNode> suitesOn(Layout layout) throws Exception {
        List<Suite> suites = Suite.under(Path.of("suites"));
        EmbeddedCluster cluster = layout.start(folder.resolve(layout.name()));
        return suites.stream()
                .<DynamicNode>map(
                        suite ->
                                DynamicTest.dynamicTest(
                                        suite.toString(),
                                        () -> {
                                            try (ConsoleConnection server =
                                                    ConsoleConnection.open(
                                                            cluster.url(), new Properties())) {
                                                assertThat(
                                                                String.join(
                                                                        "\n\n",
                                                                        suite.differences(
                                                                                server, layout)))
                                                        .as("%s on %s", suite, layout)
                                                        .isEmpty();
                                            }
                                        }))
                .onClose(() -> assertThatCode(cluster::close).doesNotThrowAnyException());
    }
}
