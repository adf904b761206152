package io.coppice.regress.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.regress.transactions.Client;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A password and a node whose ports trust anyone do not meet, unless the operator has said so.
@Timeout(180)
@Tag("cluster")
class UnguardedNodeTest {
    private static final String SET_PASSWORD = "ALTER ROLE coppice PASSWORD 'a phrase'";

    @TempDir Path folder;

    @Test
    void whicheverComesSecondIsRefused() throws Exception {
        try (Nodes nodes = new Nodes(folder)) {
            nodes.insecure = true;
            nodes.start(1, 1);
            nodes.insecure = false;
            nodes.startDatanode("datanode-2");
            try (Client client = nodes.connect()) {
                assertThatThrownBy(() -> client.execute(SET_PASSWORD))
                        .hasMessageContainingAll(
                                nodes.address("datanode-2").toString(), "--certificates");

                nodes.stop("datanode-2");
                nodes.insecure = true;
                nodes.startDatanode("datanode-2");
                client.run(SET_PASSWORD);

                nodes.insecure = false;
                assertThatThrownBy(() -> nodes.startDatanode("datanode-3"))
                        .hasMessageContaining("--certificates");
                assertThat(client.run("SELECT count(*) FROM coppice.nodes")).isEqualTo("3");
            }
        }
    }

    @Test
    void aBootstrapRoleThatCannotLogInCountsAsAPassword() throws Exception {
        try (Nodes nodes = new Nodes(folder)) {
            nodes.insecure = true;
            nodes.start(1, 1);
            nodes.insecure = false;
            nodes.startDatanode("datanode-2");
            try (Client client = nodes.connect()) {
                client.run("CREATE USER keeper SUPERUSER PASSWORD 'a phrase'");
                assertThatThrownBy(() -> client.execute("ALTER ROLE coppice NOLOGIN"))
                        .hasMessageContaining("--certificates");

                nodes.stop("datanode-2");
                nodes.insecure = true;
                nodes.startDatanode("datanode-2");
                client.run("ALTER ROLE coppice NOLOGIN");

                nodes.insecure = false;
                assertThatThrownBy(() -> nodes.startDatanode("datanode-3"))
                        .hasMessageContaining("--certificates");
            }
        }
    }
}
