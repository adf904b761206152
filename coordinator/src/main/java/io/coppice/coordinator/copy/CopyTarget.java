package io.coppice.coordinator.copy;

import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.List;
import java.util.function.Consumer;

/// Writes the output of COPY TO in one format.
public interface CopyTarget {
    /// Checks the options against the columns, and writes nothing yet.
    ///
    /// @param output only borrows each piece
    static CopyTarget of(
            List<String> names,
            List<SqlType> types,
            CopyOptions options,
            ValueText valueText,
            Consumer<Bytes> output) {
        return options.format() == CopyOptions.Format.ARROW
                ? new ArrowStream(names, types, valueText, output)
                : new CopyWriter(names, options, valueText, output);
    }

    void start();

    void write(Batch batch);

    void finish();
}
