package io.coppice.regress;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;

/// A way to store the tables of a suite. No layout may change an answer.
public enum Layout {
    /// Each table is one shard, and its rows are flushed to segments after every write.
    SINGLE(false, true, Transport.Mode.DIRECT),
    /// Tables are distributed as the suite says, and rows stay in the write buffer.
    SHARDED(true, false, Transport.Mode.DIRECT),
    /// Tables are distributed, rows are flushed, and nodes talk over TCP.
    REMOTE(true, true, Transport.Mode.TCP);

    final boolean distributes;
    final boolean flushes;
    private final Transport.Mode mode;

    Layout(boolean distributes, boolean flushes, Transport.Mode mode) {
        this.distributes = distributes;
        this.flushes = flushes;
        this.mode = mode;
    }

    public EmbeddedCluster start(Path folder) throws IOException {
        return EmbeddedCluster.start(folder, 0, EmbeddedCluster.DEFAULT_DATANODES, mode);
    }
}
