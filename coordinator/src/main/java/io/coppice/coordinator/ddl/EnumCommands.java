package io.coppice.coordinator.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.UserType;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.EnumType;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// Enum types. Columns hold copies of their type, so a change goes to each.
record EnumCommands(DdlContext context) {
    private static final int MAX_LABEL_BYTES = 63;

    void create(Ddl.CreateEnum statement) {
        Schema schema = context.schemaForNew(statement.name(), false);
        claim(schema.oid(), statement.name().name());
        List<String> labels = new ArrayList<>();
        statement.labels().forEach(label -> add(labels, labels.size(), label, false));
        long oid = context.editor().newOid();
        context.editor()
                .put(
                        new UserType(
                                oid,
                                schema.oid(),
                                new EnumType(
                                        Math.toIntExact(oid),
                                        statement.name().name(),
                                        List.copyOf(labels),
                                        0,
                                        null)));
        new OwnerCommands(context).adopt(context.catalog().find(oid).orElseThrow());
    }

    void claim(long schema, String name) {
        context.editor().lockName(schema, name);
        if (context.catalog().findType(schema, name).isPresent()
                || context.catalog().findRelation(schema, name).isPresent()) {
            throw SqlError.of(SqlState.DUPLICATE_OBJECT, "type \"%s\" already exists", name);
        }
    }

    void addLabel(Ddl.AddEnumLabel statement) {
        UserType old = context.type(statement.type());
        context.lock(old.oid(), TableLock.ACCESS_EXCLUSIVE);
        List<String> labels = new ArrayList<>(old.type().labels());
        if (statement.neighbor() != null && !labels.contains(statement.neighbor())) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "\"%s\" is not an existing enum label",
                    statement.neighbor());
        }
        int place =
                statement.neighbor() == null
                        ? labels.size()
                        : labels.indexOf(statement.neighbor()) + (statement.before() ? 0 : 1);
        if (add(labels, place, statement.label(), statement.ifNotExists())) {
            EnumType next = new EnumType(old.type().oid(), old.type().name(), labels, 0, null);
            if (place == labels.size() - 1) {
                replace(old, old.schema(), next);
            } else {
                reorder(old, next);
            }
        }
    }

    /// Stored values are ordered by the positions of their labels, so they are written again.
    private void reorder(UserType old, EnumType next) {
        context.editor().put(new UserType(old.oid(), old.schema(), next));
        QualifiedName name =
                new QualifiedName(
                        null, context.catalog().schema(old.schema()).name(), next.name(), 0);
        for (Table table : context.catalog().all(Table.class)) {
            List<Column> columns = table.parent() == null ? columnsOf(table, old) : List.of();
            if (columns.size() > 1) {
                throw SqlError.unsupported(
                        "adding a label before the end of an enum that two columns of a table use");
            }
            for (Column column : columns) {
                boolean array = column.type().element() != null;
                TypeName type = new TypeName(name, List.of(), array);
                Expression value =
                        new Expression.Cast(
                                new Expression.Cast(
                                        TableRewriter.valueOf(column),
                                        new TypeName(QualifiedName.of("text", 0), List.of(), array),
                                        0),
                                type,
                                0);
                PendingRewrite rewrite = new PendingRewrite(context, table.oid());
                new TypeChange(context)
                        .apply(
                                table.oid(),
                                new AlterAction.SetType(
                                        new Name(column.name(), 0), type, new Sourced<>(value, "")),
                                rewrite);
                new TypeChange(context).rebind(table.oid(), rewrite);
                rewrite.run();
            }
        }
    }

    private boolean add(List<String> labels, int place, String label, boolean ifNotExists) {
        if (label.getBytes(UTF_8).length > MAX_LABEL_BYTES) {
            throw SqlError.of(SqlState.INVALID_NAME, "invalid enum label \"%s\"", label)
                    .detail("Labels must be %d bytes or less.", MAX_LABEL_BYTES);
        }
        if (labels.contains(label)) {
            context.failOrSkip(
                    ifNotExists,
                    SqlError.of(
                            SqlState.DUPLICATE_OBJECT, "enum label \"%s\" already exists", label));
            return false;
        }
        labels.add(place, label);
        return true;
    }

    void replace(UserType old, long schema, EnumType next) {
        context.editor().put(new UserType(old.oid(), schema, next));
        for (Table table : context.catalog().all(Table.class)) {
            for (Column column : columnsOf(table, old)) {
                SqlType type =
                        column.type().element() == null
                                ? SqlType.of(next)
                                : SqlType.arrayOf(SqlType.of(next));
                context.lock(table.oid(), TableLock.ACCESS_EXCLUSIVE);
                context.edit(
                        table.oid(),
                        draft -> draft.replace(column.withType(type, column.absent())));
            }
        }
    }

    static List<Column> columnsOf(Table table, UserType type) {
        return table.columns().stream()
                .filter(
                        column ->
                                Objects.requireNonNullElse(column.type().element(), column.type())
                                                .oid()
                                        == type.oid())
                .toList();
    }
}
