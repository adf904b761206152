package io.coppice.cli;

import static java.util.Objects.requireNonNull;

import io.coppice.cli.console.Console;
import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.console.Messages;
import io.coppice.cli.console.Printer;
import io.coppice.cli.console.Prompt;
import io.coppice.cli.console.Script;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import io.coppice.cli.embedded.Shutdown;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/// Runs `tour.sql` on a cluster that is thrown away afterwards.
@Command(
        name = "demo",
        description = "Tours a throw-away cluster with sample data, then opens the console.")
final class DemoCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException, SQLException {
        ScratchFolder folder = ScratchFolder.create();
        EmbeddedCluster cluster = EmbeddedCluster.start(folder.path());
        Shutdown.closeAtExit(cluster, folder);
        Printer printer = new Printer(Messages.standardOutput());
        try (Console console =
                        new Console(
                                ConsoleConnection.open(cluster.url(), new Properties()),
                                printer,
                                Messages.standardError());
                InputStream tour =
                        requireNonNull(DemoCommand.class.getResourceAsStream("tour.sql"))) {
            int code = console.runScript(new Script("tour.sql", tour));
            return code == 0 && Prompt.isTerminal() ? new Prompt(console).run() : code;
        }
    }
}
