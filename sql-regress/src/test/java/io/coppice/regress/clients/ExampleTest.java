package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExampleTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @Test
    void theShopRunsFromItsSource() throws IOException {
        assertThat(Programs.run(Programs.java("../examples/Shop.java", database.url())))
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
