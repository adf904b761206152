package io.coppice.cli.embedded;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Closes things when the JVM ends, on SIGTERM too.
public final class Shutdown {
    private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);

    private Shutdown() {}

    public static void closeAtExit(AutoCloseable... inOrder) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> closeAll(inOrder), "shutdown"));
    }

    private static void closeAll(AutoCloseable[] inOrder) {
        for (AutoCloseable resource : inOrder) {
            try {
                resource.close();
            } catch (Exception e) {
                LOG.error("Could not stop cleanly", e);
            }
        }
    }
}
