package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.object.DatabaseCommands;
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
                case Database database ->
                        new DatabaseCommands(context).drop(database, statement.force());
                case NamedType type when namesTypes(statement.kind()) ->
                        objects.add(addressOf(statement.kind(), type));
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
            case TYPE, DOMAIN -> lookup.findType(name);
            case TABLE, VIEW, MATERIALIZED_VIEW, INDEX, PROJECTION, SEQUENCE, COLUMN, CONSTRAINT ->
                    lookup.findRelation(name);
        };
    }

    private static boolean namesTypes(Ddl.ObjectKind kind) {
        return kind == Ddl.ObjectKind.TYPE || kind == Ddl.ObjectKind.DOMAIN;
    }

    private ObjectAddress addressOf(Ddl.ObjectKind kind, NamedType type) {
        if (kind == Ddl.ObjectKind.DOMAIN && !(type instanceof Domain)) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a domain", type.sqlType());
        }
        if (type instanceof Table || type instanceof View) {
            String owner = context.catalog().describe(type.oid());
            throw SqlError.of(
                            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                            "cannot drop type %s because %s requires it",
                            type.sqlType(),
                            owner)
                    .hint("You can drop %s instead.", owner);
        }
        return ObjectAddress.of(type.oid());
    }

    private void requireNamed(Ddl.Drop statement, Relation relation) {
        ObjectLookup.requireKind(statement.kind(), relation);
        if (statement.table() != null
                && relation instanceof Index index
                && index.table() != new ObjectLookup(context).relation(statement.table()).oid()) {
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
                    case TABLE, VIEW, MATERIALIZED_VIEW, SEQUENCE -> SqlState.UNDEFINED_TABLE;
                    case INDEX, PROJECTION, TYPE, DOMAIN, COLUMN, CONSTRAINT ->
                            SqlState.UNDEFINED_OBJECT;
                };
        return SqlError.of(
                state,
                "%s \"%s\" does not exist",
                namesTypes(kind) ? "type" : kind.toString().toLowerCase(Locale.ROOT),
                name.name());
    }
}
