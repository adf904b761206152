package io.coppice.coordinator.ddl.table;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Utility;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// REINDEX. The keys of an index lie in files that belong to the table's segments, so it writes the tables again.
public record ReindexCommand(DdlContext context) {
    /// Returns the command tag.
    public String run(Utility.Reindex statement) {
        if (statement.concurrently()
                && statement.extent() == Utility.Reindex.Extent.INDEX
                && new ObjectLookup(context).relation(requireNonNull(statement.name()))
                        instanceof Index index
                && index.isExclusion()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "concurrent index creation for exclusion constraints is not supported");
        }
        List<Table> tables =
                switch (statement.extent()) {
                    case INDEX ->
                            ofRelation(Ddl.ObjectKind.INDEX, requireNonNull(statement.name()));
                    case TABLE ->
                            ofRelation(Ddl.ObjectKind.TABLE, requireNonNull(statement.name()));
                    case SCHEMA -> ofSchema(requireNonNull(statement.name()));
                    case DATABASE -> ofDatabase(statement.name());
                    case SYSTEM -> {
                        requireCurrentDatabase(statement.name());
                        if (statement.concurrently()) {
                            throw SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "cannot reindex system catalogs concurrently");
                        }
                        yield List.of(); // System relations are computed, and have no indexes.
                    }
                };
        tables.stream()
                .filter(table -> table.partitioning() == null && !table.indexes().isEmpty())
                .forEach(this::rewrite);
        return "REINDEX";
    }

    /// Whether the statement names a partitioned table, or an index of one.
    public boolean isOfPartitioned(Utility.Reindex statement) {
        Relation relation = new ObjectLookup(context).relation(requireNonNull(statement.name()));
        Relation owner = relation instanceof Index index ? context.table(index.table()) : relation;
        return owner instanceof Table table && table.partitioning() != null;
    }

    private void rewrite(Table table) {
        context.editor().requireNoDeferredChecks(table, "REINDEX");
        new TableRewriter(context)
                .rewrite(
                        List.of(table), same -> same, (_, column) -> TableRewriter.valueOf(column));
    }

    private List<Table> ofRelation(Ddl.ObjectKind kind, QualifiedName name) {
        Relation relation = new ObjectLookup(context).relation(name);
        if (kind != Ddl.ObjectKind.TABLE || !(relation instanceof Table)) {
            ObjectLookup.requireKind(kind, relation);
        }
        long table = relation instanceof Index index ? index.table() : relation.oid();
        context.rights().require(table, Privilege.MAINTAIN);
        return context.family(table);
    }

    private List<Table> ofSchema(QualifiedName name) {
        Schema schema = new ObjectLookup(context).schema(name.toString());
        context.rights().requireOwner(schema.oid());
        return tablesIn(schema);
    }

    private List<Table> ofDatabase(@Nullable QualifiedName name) {
        requireCurrentDatabase(name);
        return context.catalog().schemas(context.editor().database()).stream()
                .filter(schema -> !schema.isTemporary())
                .flatMap(schema -> tablesIn(schema).stream())
                .toList();
    }

    private void requireCurrentDatabase(@Nullable QualifiedName name) {
        if (name != null && !name.toString().equals(context.planning().environment().database())) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED, "can only reindex the currently open database");
        }
        context.rights().requireOwner(context.editor().database());
    }

    private List<Table> tablesIn(Schema schema) {
        return Lists.only(context.catalog().entriesIn(schema.oid()), Table.class);
    }
}
