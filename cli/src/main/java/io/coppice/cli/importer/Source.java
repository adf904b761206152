package io.coppice.cli.importer;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A file of rows that can be read more than once.
interface Source {
    /// @param place the line of a text file, or the number of the row
    /// @param values one for each of [Source#names], as PostgreSQL's input functions read them
    record Row(long place, @Nullable String[] values) {}

    interface RowSink {
        void accept(Row row) throws IOException, SQLException;
    }

    /// The columns as the file names them.
    List<String> names();

    /// Settles how the values are to be read, and returns the columns' types.
    ///
    /// @param declared for each column, its type in the table, or null for one that is to be found
    List<String> survey(List<@Nullable String> declared, Progress progress)
            throws IOException, SQLException;

    void read(RowSink sink, Progress progress) throws IOException, SQLException;

    /// What [Row#place] counts.
    String placeName();

    /// What the user should know of how the file was read.
    default List<String> remarks() {
        return List.of();
    }
}
