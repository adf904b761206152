package io.coppice.cli;

import io.coppice.cli.console.Messages;
import io.coppice.engine.error.SqlError;
import io.coppice.transport.Address;
import io.coppice.transport.Release;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The entry point of `bin/coppice`.
@Command(
        name = "coppice",
        description = "A distributed, columnar SQL database that speaks PostgreSQL.",
        version = "Coppice " + Release.VERSION,
        scope = CommandLine.ScopeType.INHERIT,
        showDefaultValues = true,
        subcommands = {
            DemoCommand.class,
            TrainingRun.class,
            ServerCommands.Start.class,
            SqlCommand.class,
            ServerCommands.CoordinatorNode.class,
            ServerCommands.DataNode.class,
            CertificatesCommand.class,
            BackupCommands.Backup.class,
            BackupCommands.Restore.class
        })
public final class Main {
    @Option(
            names = {"-?", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(new Main(), arguments));
    }

    /// Runs a command, and gives its exit code. A failure that is no bug is printed as one line.
    public static int run(Object command, String... arguments) {
        CommandLine parser = new CommandLine(command);
        List<String> expanded;
        try {
            expanded = ConfigFile.expand(parser.getCommandSpec(), List.of(arguments));
        } catch (IOException e) {
            return complain(parser, e);
        }
        return parser.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Address.class, Address::parse)
                .setExecutionExceptionHandler(
                        (failure, line, _) -> {
                            if (!(failure instanceof IOException
                                    || failure instanceof SQLException
                                    || failure instanceof SqlError)) {
                                throw failure;
                            }
                            return complain(line, failure);
                        })
                .execute(expanded.toArray(String[]::new));
    }

    private static int complain(CommandLine line, Exception failure) {
        line.getErr()
                .println(line.getCommandSpec().root().name() + ": " + Messages.describe(failure));
        return 1;
    }
}
