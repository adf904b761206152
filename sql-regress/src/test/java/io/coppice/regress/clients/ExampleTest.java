package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleTest {

    @Test
    void theShopRunsOnAnEmbeddedClusterThatLetsItEnd(@TempDir Path folder) throws IOException {
        assertThat(
                        Programs.run(
                                Programs.java(
                                        "../examples/Shop.java",
                                        "jdbc:coppice:embedded:" + folder)))
                .isEqualTo(
                        """
            Recorded 10000 sales.
            Customer 1 gave 30 to customer 2.
            Customer 1 does not have 80 to give.
            saw: 61250.00
            twine: 37500.00
            """);
    }
}
