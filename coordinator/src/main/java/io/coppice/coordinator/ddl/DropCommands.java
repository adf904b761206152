package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.object.NamespaceCommands;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// DROP of whole objects.
record DropCommands(DdlContext context) {
    void drop(Ddl.Drop statement) {
        List<ObjectAddress> objects = new ArrayList<>();
        for (QualifiedName name : statement.names()) {
            switch (find(statement.kind(), name).orElse(null)) {
                case null ->
                        context.failOrSkip(statement.ifExists(), missing(statement.kind(), name));
                case Database database -> dropDatabase(database, statement.force());
                case Relation relation -> {
                    requireNamed(statement, relation);
                    objects.add(ObjectAddress.of(relation));
                }
                case Object entry -> objects.add(ObjectAddress.of(((Entry) entry).oid()));
            }
        }
        new DropCascade(context, statement.cascade()).drop(objects);
    }

    private Optional<?> find(Ddl.ObjectKind kind, QualifiedName name) {
        ObjectLookup lookup = new ObjectLookup(context);
        return switch (kind) {
            case DATABASE -> context.catalog().findDatabase(name.name());
            case SCHEMA -> lookup.findSchema(name.name());
            case TYPE -> lookup.findType(name);
            case TABLE, VIEW, INDEX, PROJECTION, SEQUENCE, COLUMN, CONSTRAINT ->
                    lookup.findRelation(name);
        };
    }

    private void requireNamed(Ddl.Drop statement, Relation relation) {
        ObjectLookup.requireKind(statement.kind(), relation);
        if (statement.table() != null
                && relation instanceof Index index
                && index.table() != new ObjectLookup(context).table(statement.table()).oid()) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT,
                    "projection \"%s\" for table \"%s\" does not exist",
                    index.name(),
                    statement.table());
        }
    }

    private static SqlError missing(Ddl.ObjectKind kind, QualifiedName name) {
        SqlState state =
                switch (kind) {
                    case DATABASE -> SqlState.INVALID_CATALOG_NAME;
                    case SCHEMA -> SqlState.INVALID_SCHEMA_NAME;
                    case TABLE, VIEW, SEQUENCE -> SqlState.UNDEFINED_TABLE;
                    case INDEX, PROJECTION, TYPE, COLUMN, CONSTRAINT -> SqlState.UNDEFINED_OBJECT;
                };
        return SqlError.of(
                state,
                "%s \"%s\" does not exist",
                kind.name().toLowerCase(Locale.ROOT),
                name.name());
    }

    private void dropDatabase(Database database, boolean force) {
        new NamespaceCommands(context).vacate(database, "drop", force);
        new DropCascade(context, true).dropQuietly(context.catalog().schemas(database.oid()));
        context.editor().drop(database.oid());
    }
}
