package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.Map;

/// A stored query. Bind its text against `Catalog.asSeenBy`, where names mean what they meant when it
/// was written, and give the result this view's column names.
///
/// @param searchPath the schemas that were searched then
@Stored(tag = "View", fields = "oid schema name columns sql searchPath uses")
public record View(
        long oid,
        long schema,
        String name,
        List<Column> columns,
        String sql,
        List<String> searchPath,
        List<Use> uses)
        implements Entry, Relation {
    /// A relation that the query reads, as it was named then.
    ///
    /// @param columnNames by id, all the columns that a table had
    /// @param columnsRead the ids of those that the query needs
    @Stored(fields = "relation schema name columnNames columnsRead")
    public record Use(
            long relation,
            long schema,
            String name,
            Map<Integer, String> columnNames,
            List<Integer> columnsRead) {}

    @Override
    public String noun() {
        return "view";
    }

    public View moved(long otherSchema, String otherName) {
        return new View(oid, otherSchema, otherName, columns, sql, searchPath, uses);
    }
}
