package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.object.EnumCommands;
import io.coppice.coordinator.ddl.object.NamespaceCommands;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;

/// RENAME TO and SET SCHEMA. Definitions refer to oids, so nothing else changes.
record RenameCommands(DdlContext context) {
    void rename(Ddl.Rename statement) {
        String name = statement.newName();
        switch (statement.kind()) {
            case DATABASE ->
                    new NamespaceCommands(context).renameDatabase(statement.name().name(), name);
            case SCHEMA ->
                    new NamespaceCommands(context).renameSchema(statement.name().name(), name);
            case TYPE -> new EnumCommands(context).move(statement.name(), null, name);
            case TABLE, VIEW, INDEX, PROJECTION, SEQUENCE, COLUMN, CONSTRAINT ->
                    new ObjectLookup(context)
                            .find(statement.kind(), statement.name(), statement.ifExists())
                            .ifPresent(
                                    relation -> {
                                        if (relation instanceof Index index) {
                                            new NewNames(context).renameIndex(index, name);
                                        } else {
                                            move(
                                                    relation,
                                                    context.catalog().schemaOf(relation).oid(),
                                                    name);
                                        }
                                    });
        }
    }

    void move(Ddl.SetSchema statement) {
        Schema schema = new ObjectLookup(context).schema(statement.schema());
        if (statement.kind() == Ddl.ObjectKind.TYPE) {
            new EnumCommands(context).move(statement.name(), schema, statement.name().name());
            return;
        }
        new ObjectLookup(context)
                .find(statement.kind(), statement.name(), statement.ifExists())
                .filter(relation -> !context.catalog().schemaOf(relation).equals(schema))
                .ifPresent(
                        relation -> {
                            if (schema.isTemporary()
                                    || context.catalog().schemaOf(relation).isTemporary()) {
                                throw SqlError.of(
                                        SqlState.FEATURE_NOT_SUPPORTED,
                                        "cannot move objects into or out of temporary schemas");
                            }
                            if (relation instanceof Table table) {
                                table.indexes()
                                        .forEach(
                                                index ->
                                                        new NewNames(context)
                                                                .claim(
                                                                        schema.oid(),
                                                                        index.name(),
                                                                        false));
                                context.catalog()
                                        .dependencies()
                                        .sequencesOwnedBy(ObjectAddress.of(table.oid()))
                                        .forEach(
                                                sequence ->
                                                        move(
                                                                sequence,
                                                                schema.oid(),
                                                                sequence.name()));
                            }
                            move(relation, schema.oid(), relation.name());
                        });
    }

    private void move(Relation relation, long schema, String name) {
        context.lock(relation.oid(), TableLock.ACCESS_EXCLUSIVE);
        new NewNames(context).claim(schema, name, false);
        switch (relation) {
            case View view -> context.editor().put(view.moved(schema, name));
            case Sequence sequence -> context.editor().put(sequence.moved(schema, name));
            default ->
                    context.edit(
                            ObjectLookup.asTable(relation).oid(),
                            draft -> {
                                draft.schema = schema;
                                draft.name = name;
                            });
        }
    }
}
