package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.BaseType;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.UserType;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.object.DatabaseCommands;
import io.coppice.coordinator.ddl.object.NamespaceCommands;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;

/// RENAME TO and SET SCHEMA. Definitions refer to oids, so only the types in them have a name to update.
record RenameCommands(DdlContext context) {
    void rename(Ddl.Rename statement) {
        String name = statement.newName();
        switch (statement.kind()) {
            case DATABASE -> new DatabaseCommands(context).rename(statement.name().name(), name);
            case SCHEMA ->
                    new NamespaceCommands(context).renameSchema(statement.name().name(), name);
            case TYPE, DOMAIN -> {
                NamedType type = new ObjectLookup(context).type(statement.kind(), statement.name());
                moveType(type, type.schema(), name);
            }
            case TABLE, VIEW, MATERIALIZED_VIEW, INDEX, PROJECTION, SEQUENCE, COLUMN, CONSTRAINT ->
                    new ObjectLookup(context)
                            .find(statement.kind(), statement.name(), statement.ifExists())
                            .ifPresent(relation -> renameRelation(relation, name));
        }
    }

    private void renameRelation(Relation relation, String name) {
        if (relation instanceof Index index) {
            new NewNames(context).renameIndex(index, name);
        } else {
            move(relation, context.catalog().schemaOf(relation).oid(), name);
        }
    }

    void move(Ddl.SetSchema statement) {
        Schema schema = new ObjectLookup(context).schema(statement.schema());
        if (statement.kind() == Ddl.ObjectKind.TYPE || statement.kind() == Ddl.ObjectKind.DOMAIN) {
            NamedType type = new ObjectLookup(context).type(statement.kind(), statement.name());
            if (type.schema() != schema.oid()) {
                requireLasting(type.oid(), schema);
                moveType(type, schema.oid(), statement.name().name());
            }
            return;
        }
        new ObjectLookup(context)
                .find(statement.kind(), statement.name(), statement.ifExists())
                .filter(relation -> !context.catalog().schemaOf(relation).equals(schema))
                .ifPresent(relation -> moveWithParts(relation, schema));
    }

    private void moveWithParts(Relation relation, Schema schema) {
        requireLasting(relation instanceof Index index ? index.table() : relation.oid(), schema);
        if (relation instanceof Table table) {
            table.indexes()
                    .forEach(
                            index ->
                                    new NewNames(context).claim(schema.oid(), index.name(), false));
            context.catalog()
                    .dependencies()
                    .sequencesOwnedBy(ObjectAddress.of(table.oid()))
                    .forEach(sequence -> move(sequence, schema.oid(), sequence.name()));
        }
        move(relation, schema.oid(), relation.name());
    }

    private void requireLasting(long object, Schema target) {
        if (target.isTemporary() || context.catalog().isTemporary(object)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "cannot move objects into or out of temporary schemas");
        }
    }

    private void moveType(NamedType type, long schema, String name) {
        if (type instanceof Relation relation) {
            move(relation, schema, name);
            return;
        }
        if (type instanceof BaseType) {
            throw SqlError.unsupported("renaming or moving the type of an extension")
                    .hint("Use ALTER EXTENSION ... SET SCHEMA.");
        }
        context.lock(type.oid(), TableLock.ACCESS_EXCLUSIVE);
        new NewNames(context).claimType(schema, name);
        context.editor()
                .put(
                        type instanceof Domain domain
                                ? domain.moved(schema, name)
                                : ((UserType) type).moved(schema, name));
        new TypeDependents(context).refresh(type.oid());
    }

    private void move(Relation relation, long schema, String name) {
        context.lock(relation.oid(), TableLock.ACCESS_EXCLUSIVE);
        new NewNames(context).claim(schema, name, false);
        if (relation instanceof TypedRelation) {
            new NewNames(context).claimType(schema, name);
        }
        if (relation instanceof Table) {
            new NewNames(context).keepNotNullNames(relation.oid());
        }
        switch (relation) {
            case CompositeRelation type -> context.editor().put(type.moved(schema, name));
            case View view -> context.editor().put(view.moved(schema, name));
            case Sequence sequence -> context.editor().put(sequence.moved(schema, name));
            default ->
                    context.edit(
                            ObjectLookup.withRows(relation).oid(),
                            draft -> {
                                draft.schema = schema;
                                draft.name = name;
                            });
        }
        new TypeDependents(context).refresh(relation.oid());
    }
}
