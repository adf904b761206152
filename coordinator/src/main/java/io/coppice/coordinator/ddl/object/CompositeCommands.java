package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.Planner;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.TypeName;
import java.util.List;

/// CREATE TYPE … AS (…), and the actions of ALTER TYPE on attributes.
public record CompositeCommands(DdlContext context) {
    private static final int MAX_ATTRIBUTES = 1600;

    public void create(Ddl.CreateComposite statement) {
        NewNames names = new NewNames(context);
        Schema schema = names.schemaForNew(statement.name(), false);
        String name = statement.name().name();
        names.claimType(schema.oid(), name);
        names.claim(schema.oid(), name, false);
        long oid = context.editor().newOid();
        CompositeRelation type =
                new CompositeRelation(
                        oid,
                        schema.oid(),
                        name,
                        List.of(),
                        0,
                        TypedRelation.RowTypeOids.allocate(context.editor()::newOid));
        for (ColumnSpec attribute : statement.attributes()) {
            if (type.findColumn(attribute.name().text()).isPresent()) {
                throw SqlError.of(
                        SqlState.DUPLICATE_COLUMN,
                        "column \"%s\" specified more than once",
                        attribute.name());
            }
            type = extended(type, attribute);
        }
        context.editor().put(type);
        context.requireLasting(type);
        new OwnerCommands(context).adopt(type);
    }

    private CompositeRelation extended(CompositeRelation type, ColumnSpec attribute) {
        if (type.lastColumnId() >= MAX_ATTRIBUTES) {
            throw SqlError.of(
                    SqlState.TOO_MANY_COLUMNS,
                    "tables can have at most %d columns",
                    MAX_ATTRIBUTES);
        }
        SqlType declared = resolve(type, attribute.name(), attribute.type());
        DeclaredTypes.requireCollation(
                declared, attribute.collation(), attribute.name().position());
        return type.withColumns(
                Lists.append(
                        type.columns(),
                        Column.of(type.lastColumnId() + 1, attribute.name().text(), declared)));
    }

    private SqlType resolve(CompositeRelation type, Name attribute, TypeName written) {
        SqlType declared = Planner.resolveType(written, context.planning());
        new DeclaredTypes(context).admit(type, attribute.text(), declared);
        return declared;
    }

    /// As in ALTER TABLE, the drops come first.
    public void alter(Ddl.AlterComposite statement) {
        Relation found = new ObjectLookup(context).relation(statement.name());
        if (!(found instanceof CompositeRelation)) {
            throw ObjectLookup.notA("composite type", found);
        }
        long oid = found.oid();
        context.lock(oid, TableLock.ACCESS_EXCLUSIVE);
        Lists.only(statement.actions(), AlterAction.DropColumn.class)
                .forEach(drop -> drop(current(oid), drop));
        CompositeRelation type = current(oid);
        for (AlterAction action : statement.actions()) {
            type = altered(type, action);
        }
        context.editor().put(type);
        context.requireLasting(type);
        new TypeDependents(context).refresh(oid);
    }

    private CompositeRelation current(long oid) {
        return (CompositeRelation) context.catalog().find(oid).orElseThrow();
    }

    private void drop(CompositeRelation type, AlterAction.DropColumn action) {
        type.findColumn(action.column().text())
                .ifPresentOrElse(
                        column -> dropAttribute(column, type, action),
                        () ->
                                context.failOrSkip(
                                        action.ifExists(),
                                        ObjectLookup.noColumn(type, action.column().text())));
    }

    private void dropAttribute(
            Column column, CompositeRelation type, AlterAction.DropColumn action) {
        new DropCascade(context, action.cascade())
                .drop(List.of(ObjectAddress.column(type.oid(), column.id())));
    }

    private CompositeRelation altered(CompositeRelation type, AlterAction action) {
        return switch (action) {
            case AlterAction.AddColumn add -> {
                requireFree(type, add.column().name().text());
                yield extended(type, add.column());
            }
            case AlterAction.RenameColumn(var name, var newName) -> {
                Column old = type.findColumn(name.text()).orElseThrow(() -> noSuchAttribute(name));
                requireFree(type, newName);
                yield replacing(type, old.withName(newName));
            }
            case AlterAction.SetType change -> retyped(type, change);
            default -> type;
        };
    }

    private static SqlError noSuchAttribute(Name name) {
        return SqlError.of(SqlState.UNDEFINED_COLUMN, "column \"%s\" does not exist", name);
    }

    private CompositeRelation retyped(CompositeRelation type, AlterAction.SetType action) {
        Column old =
                type.findColumn(action.column().text())
                        .orElseThrow(() -> ObjectLookup.noColumn(type, action.column().text()));
        SqlType declared = resolve(type, action.column(), action.type());
        new TypeDependents(context).requireUnstored(type);
        new TypeDependents(context).requireUncomputed(type);
        if (!context.catalog()
                .dependencies()
                .to(ObjectAddress.column(type.oid(), old.id()))
                .isEmpty()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "cannot alter type of a column used by a view or rule");
        }
        return replacing(type, old.withType(declared, null));
    }

    private static CompositeRelation replacing(CompositeRelation type, Column column) {
        return type.withColumns(
                Lists.map(type.columns(), old -> old.id() == column.id() ? column : old));
    }

    private static void requireFree(CompositeRelation type, String name) {
        if (type.findColumn(name).isPresent()) {
            throw SqlError.of(
                    SqlState.DUPLICATE_COLUMN,
                    "column \"%s\" of relation \"%s\" already exists",
                    name,
                    type.name());
        }
    }
}
