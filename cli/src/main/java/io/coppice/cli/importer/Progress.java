package io.coppice.cli.importer;

import java.io.IOException;

/// Hears how far a pass over the file has come.
@FunctionalInterface
public interface Progress {
    /// @param share from 0 to 1
    /// @throws IOException to cancel the import
    void at(double share) throws IOException;
}
