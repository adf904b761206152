package io.coppice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.transport.Address;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/// What is checked before a server opens any socket.
class ServerOptionsTest {
    @TempDir Path folder;

    @Test
    void listeningBeyondLoopbackTakesAPasswordOrTheOperatorsWord() throws IOException {
        ClientOptions options = new ClientOptions();
        options.host = "0.0.0.0";

        assertThatThrownBy(() -> options.service(false, new SimpleMeterRegistry()))
                .hasMessageContaining("give --password-file, or --insecure");
        assertThat(options.service(true, new SimpleMeterRegistry()).access().adminPassword())
                .isNull();
        options.passwordFile = Files.writeString(folder.resolve("password"), "secret\n");
        assertThat(options.service(false, new SimpleMeterRegistry()).access().adminPassword())
                .isNotNull();
    }

    @Test
    void metricsBeyondLoopbackTakeTheOperatorsWord() throws IOException {
        OperatorOptions options = new OperatorOptions();
        options.metrics = new Address("0.0.0.0", 0);

        assertThatThrownBy(options::checkMetricsAddress).hasMessageContaining("give --insecure");
        options.insecure = true;
        options.checkMetricsAddress();
    }

    @Test
    void eachKindOfNodeTakesItsPartOfOneFileAndTheCommandLineWins() throws IOException {
        String file =
                "\uFEFFPort = 1\r\n\r\njoin = \"a:1,b:2\" # the coordinators\r\ndata =\u00A0here\r\nlock_timeout=5000\r\n";

        assertThat(expand(file, "start", "--data=there"))
                .containsExactly("--port=1", "--set=lock_timeout=5s", "--data=there");
        assertThat(expand(file, "datanode")).containsExactly("--join=a:1,b:2", "--data=here");
    }

    @Test
    void aFaultInTheFileNamesItsLine() {
        assertThatThrownBy(() -> expand("port = 1\nprot = 2", "start"))
                .hasMessageContaining("conf:2: unrecognized configuration parameter \"prot\"");
        assertThatThrownBy(() -> expand("[server]", "start"))
                .hasMessageContaining("conf:1: expected NAME = VALUE");
        assertThatThrownBy(() -> expand("max_connections = many", "start"))
                .hasMessageContaining("conf:1: invalid value");
    }

    private List<String> expand(String text, String... arguments) throws IOException {
        Path file = Files.writeString(folder.resolve("conf"), text);
        List<String> all =
                ConfigFile.expand(
                        new CommandLine(Main.class).getCommandSpec(),
                        Stream.concat(Stream.of(arguments), Stream.of("--config=" + file))
                                .toList());
        return all.subList(1, all.size() - 1);
    }
}
