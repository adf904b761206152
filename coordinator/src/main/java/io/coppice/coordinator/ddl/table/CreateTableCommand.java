package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.coordinator.ddl.context.CommandTag;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.object.CommentCommands;
import io.coppice.coordinator.ddl.object.ViewCommands;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import io.coppice.coordinator.txn.CatalogEditor;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.sql.ast.Ddl;
import java.util.List;
import java.util.Optional;

/// CREATE TABLE, in all its forms. A table starts with no columns, and is then altered into shape.
public record CreateTableCommand(DdlContext context) {
    public void create(Ddl.CreateTable statement) {
        if (statement.partitionBy() != null
                && statement.head().persistence() == Ddl.Persistence.UNLOGGED) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED, "partitioned tables cannot be unlogged");
        }
        start(statement.head()).ifPresent(oid -> define(oid, statement));
    }

    private void define(long oid, Ddl.CreateTable statement) {
        PartitionCommands partitions = new PartitionCommands(context);
        if (statement.partitionOf() != null) {
            partitions.takeColumnsOf(statement.partitionOf().parent(), oid);
            partitions.adjustColumns(oid, statement.columns());
        } else {
            declareColumns(statement, oid);
        }
        defineRowType(oid);
        if (statement.partitionBy() != null) {
            partitions.partition(oid, statement.partitionBy());
        }
        new GeneratedColumns(context).define(oid, statement.columns());
        GeneratedColumns.requireSound(context.table(oid));
        if (statement.partitionOf() != null) {
            partitions.attach(
                    new ObjectLookup(context).table(statement.partitionOf().parent()).oid(),
                    oid,
                    statement.partitionOf().bound(),
                    ExistingRows.NONE);
        }
        new ConstraintCommands(context).addAll(oid, statement.constraints(), ExistingRows.NONE);
        new TableOptions(context).set(oid, statement.head().options(), false);
    }

    /// Any earlier, it would hide a type of its name that a column is declared with.
    void defineRowType(long oid) {
        context.edit(
                oid,
                draft ->
                        draft.rowType =
                                TypedRelation.RowTypeOids.allocate(context.editor()::newOid));
    }

    private void declareColumns(Ddl.CreateTable statement, long oid) {
        for (int place = 0; place <= statement.columns().size(); place++) {
            for (Ddl.Like like : statement.likes()) {
                if (like.columnsBefore() == place) {
                    copy(like, oid);
                }
            }
            if (place < statement.columns().size()) {
                new ColumnCommands(context).declare(oid, statement.columns().get(place));
            }
        }
    }

    /// Returns the command tag.
    public CommandTag create(Ddl.CreateTableAs statement) {
        StatementDescription query =
                context.host()
                        .queryBinding()
                        .describe(statement.query().node(), context.planning());
        List<Column> columns =
                ViewCommands.columnsOf(
                        query, statement.columns(), "too many column names were specified");
        boolean readsItself =
                statement.head().orReplace()
                        && new ObjectLookup(context)
                                .findRelation(statement.head().name())
                                .filter(old -> query.relationsNamed().contains(old.oid()))
                                .isPresent();
        if (readsItself) {
            throw SqlError.unsupported("replacing a table with a query that reads it");
        }
        Optional<Long> created = createEmpty(statement.head(), columns);
        if (created.isEmpty() || !statement.withData()) {
            return CommandTag.of("CREATE TABLE AS");
        }
        // Under its own name, the new table could hide one that the query reads.
        String name = context.table(created.get()).name();
        Table hidden =
                context.edit(
                        created.get(),
                        draft -> draft.name = TableRewriter.scratchName(created.get()));
        long rows = new TableRewriter(context).insert(hidden, statement.query().node());
        context.edit(created.get(), draft -> draft.name = name);
        return CommandTag.ofQuery(rows);
    }

    /// Returns the oid of the new table, unless IF NOT EXISTS has found one.
    Optional<Long> createEmpty(Ddl.TableHead head, List<Column> columns) {
        Optional<Long> created = start(head);
        created.ifPresent(
                oid -> {
                    columns.forEach(column -> new ColumnCommands(context).append(oid, column));
                    defineRowType(oid);
                    new TableOptions(context).set(oid, head.options(), false);
                });
        return created;
    }

    /// Returns the oid of the new table, unless IF NOT EXISTS has found one.
    private Optional<Long> start(Ddl.TableHead head) {
        Schema schema = new NewNames(context).schemaForNew(head.name(), head.persistence());
        if (head.onCommit() != Ddl.OnCommit.PRESERVE_ROWS && !schema.isTemporary()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "ON COMMIT can only be used on temporary tables");
        }

        if (head.orReplace()) {
            context.catalog()
                    .findRelation(schema.oid(), head.name().name())
                    .ifPresent(this::dropReplaced);
        }
        if (!new NewNames(context)
                .claimWithType(schema.oid(), head.name().name(), head.ifNotExists())) {
            return Optional.empty();
        }
        CatalogEditor editor = context.editor();
        long oid = putEmpty(schema.oid(), head.name().name());
        new OwnerCommands(context).adopt(context.table(oid));
        if (head.persistence() == Ddl.Persistence.UNLOGGED) {
            context.edit(oid, draft -> draft.tuning = draft.tuning.withUnlogged(true));
        }
        if (head.onCommit() == Ddl.OnCommit.DELETE_ROWS) {
            editor.emptyAtEachCommit(oid);
        }
        if (head.onCommit() == Ddl.OnCommit.DROP) {
            editor.beforeCommit(
                    scope ->
                            new DropCascade(new DdlContext(scope, context.host()), true)
                                    .dropQuietly(scope.catalog().find(oid).stream().toList()));
        }
        return Optional.of(oid);
    }

    long putEmpty(long schema, String name) {
        CatalogEditor editor = context.editor();
        long oid = editor.newOid();
        long shard = editor.newShardIds(1).getFirst();
        editor.put(Table.empty(oid, schema, name, Topology.HOME_GROUP, shard));
        return oid;
    }

    private void dropReplaced(Relation old) {
        new DropCascade(context, false).dropQuietly(List.of(ObjectLookup.asTable(old)));
    }

    private void copy(Ddl.Like like, long oid) {
        if (new ObjectLookup(context).relation(like.table()) instanceof TypedRelation model
                && !(model instanceof Table)) {
            for (Column column : model.columns()) {
                Column copy =
                        like.including().contains("defaults")
                                ? column
                                : column.withDefault(null, Column.Identity.NONE);
                copyComment(
                        like, model, column, oid, new ColumnCommands(context).append(oid, copy));
            }
            return;
        }
        Table source =
                new ObjectLookup(context).lockedWithRows(like.table(), TableLock.ACCESS_SHARE);
        for (Column column : source.columns()) {
            boolean withDefault =
                    like.including().contains("defaults")
                            && column.identity() == Column.Identity.NONE;
            StoredExpression defaultValue = withDefault ? column.defaultValue() : null;
            Column plain =
                    column.withDefault(defaultValue, Column.Identity.NONE)
                            .withType(column.type(), null)
                            .withNotNullName(
                                    column.notNull()
                                            ? context.catalog().notNullName(source, column)
                                            : null);
            Column copy = new ColumnCommands(context).append(oid, plain);
            if (column.identity() != Column.Identity.NONE
                    && like.including().contains("identity")) {
                new IdentityColumns(context).copy(source, column, oid, copy);
            }
            copyComment(like, source, column, oid, copy);
        }
        new TuningCommands(context)
                .copyStorage(
                        source,
                        oid,
                        like.including().contains("storage"),
                        like.including().contains("compression"));
        if (like.including().contains("generated")) {
            new GeneratedColumns(context).copy(source, oid);
        }
        DefinitionCloner copies = new DefinitionCloner(context, source, oid);
        if (like.including().contains("constraints")) {
            for (Constraint check : source.constraints(Constraint.Check.class)) {
                copyComment(like, check.oid(), copies.constraint(check).oid());
            }
        }
        if (like.including().contains("indexes")) {
            for (Index index : source.indexes()) {
                copyComment(like, index.oid(), copies.index(index, null).oid());
            }
        }
    }

    private void copyComment(Ddl.Like like, long original, long copy) {
        copyComment(
                like, context.catalog().comment(original, Comments.ITSELF), copy, Comments.ITSELF);
    }

    /// Those on a column and on its NOT NULL.
    private void copyComment(
            Ddl.Like like, Relation source, Column original, long table, Column copy) {
        copyComment(like, context.catalog().comment(source.oid(), original.id()), table, copy.id());
        copyComment(
                like,
                context.catalog().comment(source.oid(), Comments.ofNotNull(original.id())),
                table,
                Comments.ofNotNull(copy.id()));
    }

    private void copyComment(Ddl.Like like, Optional<String> text, long subject, int part) {
        if (like.including().contains("comments") && text.isPresent()) {
            new CommentCommands(context).setComment(subject, part, text.get());
        }
    }
}
