package io.coppice.coordinator.ddl;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.UserType;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.EnumType;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Names, schemas and comments: the changes that touch no row.
record RenameCommands(DdlContext context) {
    void rename(Ddl.Rename statement) {
        String name = statement.newName();
        switch (statement.kind()) {
            case DATABASE ->
                    new NamespaceCommands(context).renameDatabase(statement.name().name(), name);
            case SCHEMA ->
                    new NamespaceCommands(context).renameSchema(statement.name().name(), name);
            case TYPE -> moveType(context.type(statement.name()), null, name);
            case TABLE, VIEW, INDEX, PROJECTION, SEQUENCE, COLUMN, CONSTRAINT ->
                    find(statement.kind(), statement.name(), statement.ifExists())
                            .ifPresent(
                                    relation -> {
                                        if (relation instanceof Index index) {
                                            renameIndex(index, name);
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
        Schema schema = context.schema(statement.schema());
        if (statement.kind() == Ddl.ObjectKind.TYPE) {
            moveType(context.type(statement.name()), schema, statement.name().name());
            return;
        }
        find(statement.kind(), statement.name(), statement.ifExists())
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
                                                        context.claim(
                                                                schema.oid(), index.name(), false));
                                new SequenceCommands(context)
                                        .ownedBy(table.oid(), _ -> true)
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

    /// As in PostgreSQL, ALTER TABLE serves for any relation.
    Optional<Relation> find(Ddl.ObjectKind kind, QualifiedName name, boolean ifExists) {
        Optional<Relation> found = context.findRelation(name);
        if (found.isEmpty()) {
            context.failOrSkip(ifExists, DdlContext.noRelation(name));
        } else if (kind != Ddl.ObjectKind.TABLE) {
            requireKind(kind, found.get());
        }
        return found;
    }

    static void requireKind(Ddl.ObjectKind kind, Relation relation) {
        if (!kind.name().equalsIgnoreCase(relation.noun())) {
            throw DdlContext.notA(kind.name().toLowerCase(Locale.ROOT), relation);
        }
    }

    private void move(Relation relation, long schema, String name) {
        context.lock(relation.oid(), TableLock.ACCESS_EXCLUSIVE);
        context.claim(schema, name, false);
        switch (relation) {
            case View view -> context.editor().put(view.moved(schema, name));
            case Sequence sequence -> moveSequence(sequence.moved(schema, name));
            default ->
                    context.edit(
                            DdlContext.asTable(relation).oid(),
                            draft -> {
                                draft.schema = schema;
                                draft.name = name;
                            });
        }
    }

    /// The text of the defaults that draw from it follows.
    private void moveSequence(Sequence moved) {
        context.editor().put(moved);
        for (Table table : context.catalog().all(Table.class)) {
            for (Column column : table.columns()) {
                if (SequenceCommands.uses(column.defaultValue(), moved)
                        && SequenceCommands.isBareCall(requireNonNull(column.defaultValue()))) {
                    context.edit(
                            table.oid(),
                            draft ->
                                    draft.replace(
                                            column.withDefault(
                                                    new SequenceCommands(context)
                                                            .nextValueOf(moved, column.type()),
                                                    column.identity())));
                }
            }
        }
    }

    private void moveType(UserType type, @Nullable Schema target, String name) {
        long schema = target == null ? type.schema() : target.oid();
        EnumCommands enums = new EnumCommands(context);
        enums.claim(schema, name);
        enums.replace(
                type, schema, new EnumType(type.type().oid(), name, type.type().labels(), 0, null));
    }

    /// An index and the key constraint that it keeps have one name.
    void renameIndex(Index index, String name) {
        context.claim(context.catalog().schemaOf(index).oid(), name, false);
        context.edit(
                index.table(),
                draft -> {
                    draft.indexes.replaceAll(
                            old -> old.oid() == index.oid() ? old.withName(name) : old);
                    draft.constraints.replaceAll(
                            old ->
                                    old instanceof Constraint.Key key && key.index() == index.oid()
                                            ? key.with(key.oid(), name, true)
                                            : old);
                });
    }

    void comment(Ddl.Comment statement) {
        QualifiedName name = statement.name();
        long subject =
                switch (statement.kind()) {
                    case DATABASE -> new NamespaceCommands(context).database(name.name()).oid();
                    case SCHEMA -> context.schema(name.name()).oid();
                    case TYPE -> context.type(name).oid();
                    case CONSTRAINT ->
                            ConstraintCommands.named(
                                            context.table(name), requireNonNull(statement.member()))
                                    .oid();
                    case COLUMN -> context.relation(name).oid();
                    case TABLE, VIEW, INDEX, PROJECTION, SEQUENCE -> {
                        requireKind(statement.kind(), context.relation(name));
                        yield context.relation(name).oid();
                    }
                };
        setComment(
                subject,
                statement.kind() == Ddl.ObjectKind.COLUMN
                        ? columnId(context.relation(name), requireNonNull(statement.member()))
                        : Comments.ITSELF,
                statement.text());
    }

    private static int columnId(Relation relation, String name) {
        return (relation instanceof View view
                        ? view.columns()
                        : DdlContext.asTable(relation).columns())
                .stream()
                        .filter(column -> column.name().equals(name))
                        .findFirst()
                        .orElseThrow(
                                () ->
                                        SqlError.of(
                                                SqlState.UNDEFINED_COLUMN,
                                                "column \"%s\" of relation \"%s\" does not exist",
                                                name,
                                                relation.name()))
                        .id();
    }

    /// @param text null or empty to remove the comment
    void setComment(long subject, int columnId, @Nullable String text) {
        context.lock(-subject, TableLock.EXCLUSIVE);
        Map<Integer, String> texts =
                new HashMap<>(
                        context.catalog().find(-subject).orElse(null) instanceof Comments old
                                ? old.texts()
                                : Map.of());
        texts.compute(columnId, (_, _) -> text == null || text.isEmpty() ? null : text);
        context.editor().put(new Comments(subject, Map.copyOf(texts)));
    }
}
