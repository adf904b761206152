package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// DROP, of whole objects and of a table's columns and constraints.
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

    void dropConstraint(long oid, AlterAction.DropConstraint action, boolean only) {
        Table table = context.table(oid);
        Constraint constraint = table.findConstraint(action.name()).orElse(null);
        if (constraint == null) {
            context.failOrSkip(action.ifExists(), ObjectLookup.noConstraint(table, action.name()));
            return;
        }
        new ConstraintCommands(context).requireOwn(table, constraint, "drop");
        // The partitions' keys have names of their own, and go with their indexes.
        boolean alone =
                constraint instanceof Constraint.Key
                        || (only && constraint instanceof Constraint.Check);
        new DropCascade(context, action.cascade())
                .dropInFamily(
                        Lists.map(
                                context.family(oid, alone),
                                member ->
                                        ObjectAddress.constraint(
                                                member.oid(),
                                                ObjectLookup.constraint(member, action.name())
                                                        .oid())));
    }

    void dropColumn(long oid, AlterAction.DropColumn action) {
        Table table = context.table(oid);
        ObjectLookup.requireTopmost(table, "drop column from");
        if (table.findColumn(action.column().text()).isEmpty()) {
            context.failOrSkip(
                    action.ifExists(),
                    SqlError.of(
                            SqlState.UNDEFINED_COLUMN,
                            "column \"%s\" of relation \"%s\" does not exist",
                            action.column(),
                            table.name()));
            return;
        }
        new DropCascade(context, action.cascade())
                .dropInFamily(
                        Lists.map(
                                context.family(oid),
                                member ->
                                        ObjectAddress.column(
                                                member.oid(),
                                                ObjectLookup.column(member, action.column())
                                                        .id())));
    }
}
