package io.coppice.coordinator.ddl.context;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.UniqueNames;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.ColumnNames;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Chooses and reserves the schemas and the names of new objects.
public record NewNames(DdlContext context) {
    /// The session's own temporary schema takes a privilege on the database instead.
    public void requireCreateIn(Schema schema) {
        if (new ObjectLookup(context).isOwnTemporary(schema)) {
            requireTemporary();
        } else {
            context.rights().require(schema.oid(), Privilege.CREATE);
        }
    }

    private void requireTemporary() {
        if (!context.rights().holds(context.editor().database(), Privilege.TEMPORARY)) {
            throw RolePrivileges.denied(
                    "permission denied to create temporary tables in database \"%s\"",
                    context.planning().environment().database());
        }
    }

    /// The schema that a new object goes into.
    public Schema schemaForNew(QualifiedName name, boolean temporary) {
        if (temporary
                && name.schema() != null
                && !name.schema().equals(NameResolver.TEMPORARY_ALIAS)) {
            throw SqlError.of(
                            SqlState.INVALID_TABLE_DEFINITION,
                            "cannot create temporary relation in non-temporary schema")
                    .at(name.position());
        }
        if (temporary || meansTemporary(name)) {
            requireTemporary();
            if (new ObjectLookup(context).findSchema(NameResolver.TEMPORARY_ALIAS).isEmpty()) {
                context.editor()
                        .put(
                                new Schema(
                                        context.editor().newOid(),
                                        context.editor().database(),
                                        context.editor().temporarySchema()));
            }
            return new ObjectLookup(context).schema(NameResolver.TEMPORARY_ALIAS);
        }
        Schema found =
                new NameResolver(context.planning())
                        .schemas(name).stream()
                                .filter(schema -> !schema.isTemporary())
                                .findFirst()
                                .orElseGet(() -> schemaNamedIn(name));
        requireCreateIn(found);
        context.lock(found.oid(), TableLock.ACCESS_SHARE);
        return found;
    }

    private boolean meansTemporary(QualifiedName name) {
        return name.schema() == null
                ? new NameResolver(context.planning()).createsTemporary()
                : name.schema().equals(NameResolver.TEMPORARY_ALIAS);
    }

    private Schema schemaNamedIn(QualifiedName name) {
        if (name.schema() == null) {
            throw SqlError.of(
                            SqlState.INVALID_SCHEMA_NAME,
                            "no schema has been selected to create in")
                    .at(name.position());
        }
        return new ObjectLookup(context).schema(name.schema());
    }

    /// Reserves a relation's name. Returns false, with a notice, if it is taken and that is allowed.
    public boolean claim(long schema, String name, boolean ifNotExists) {
        context.editor().lockName(schema, name);
        boolean taken = context.catalog().findRelation(schema, name).isPresent();
        if (taken) {
            context.failOrSkip(
                    ifNotExists,
                    SqlError.of(SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists", name));
        }
        return !taken;
    }

    /// As [#claim], for a relation that gives its name to a type too.
    public boolean claimWithType(long schema, String name, boolean ifNotExists) {
        boolean free = claim(schema, name, ifNotExists);
        if (free) {
            claimType(schema, name);
        }
        return free;
    }

    public void claimType(long schema, String name) {
        context.editor().lockName(schema, name);
        if (context.catalog().findType(schema, name).isPresent()) {
            throw SqlError.of(SqlState.DUPLICATE_OBJECT, "type \"%s\" already exists", name);
        }
    }

    /// A name such as `orders_id_key`, with a number added if it is taken.
    public String inventName(Table table, List<String> columns, String suffix) {

        for (int number = 0; ; number++) {
            String ending = "_" + suffix + (number == 0 ? "" : number);
            String name =
                    columns.isEmpty()
                            ? UniqueNames.fitting(table.name(), ending)
                            : UniqueNames.fitting(table.name(), String.join("_", columns), ending);
            if (context.catalog().findRelation(table.schema(), name).isEmpty()
                    && table.findConstraint(name).isEmpty()) {
                return name;
            }
        }
    }

    /// @param primary null for an index that keeps no constraint
    public String inventIndexName(
            Table table, List<Index.Key> keys, List<Integer> included, @Nullable Boolean primary) {
        List<Index.Key> all =
                Lists.concat(keys, Lists.map(included, id -> Index.Key.of(table.column(id))));
        List<String> names = Lists.map(all, key -> nameOf(key, table));
        List<String> parts = new ArrayList<>();
        for (String name : names) {
            String part = name;
            for (int number = 1; parts.contains(part); number++) {
                part = name + number;
            }
            parts.add(part);
        }
        if (keys.getFirst().exclusion() != null) {
            return inventName(table, parts, "excl");
        }
        return primary == null
                ? inventName(table, parts, "idx")
                : primary ? inventName(table, List.of(), "pkey") : inventName(table, parts, "key");
    }

    private String nameOf(Index.Key key, Table table) {
        Expression syntax = new StoredExpressions(context).syntaxOf(key.expression(), table);
        return ColumnNames.of(syntax).replace("?column?", "expr");
    }

    /// An index and the key constraint that it keeps have one name.
    public void renameIndex(Index index, String name) {
        claim(context.catalog().schemaOf(index).oid(), name, false);
        context.edit(
                index.table(),
                draft -> {
                    draft.indexes.replaceAll(
                            old -> old.oid() == index.oid() ? old.withName(name) : old);
                    draft.constraints.replaceAll(old -> renamedIfKeyOf(old, index, name));
                });
    }

    private static Constraint renamedIfKeyOf(Constraint old, Index index, String name) {
        return old instanceof Constraint.Key key && key.index() == index.oid()
                ? key.with(key.oid(), name, true)
                : old;
    }

    public static void requireFreeConstraint(Table table, String name) {
        if (table.findConstraint(name).isPresent()
                || Lists.any(table.columns(), column -> name.equals(column.notNullName()))) {
            throw duplicateConstraint(table, name);
        }
    }

    public static SqlError duplicateConstraint(Table table, String name) {
        return SqlError.of(
                SqlState.DUPLICATE_OBJECT,
                "constraint \"%s\" for relation \"%s\" already exists",
                name,
                table.name());
    }

    /// Call before a table or a column is renamed, or the table gets or loses a parent: a NOT NULL that was
    /// given no name is called after those.
    public void keepNotNullNames(long oid) {
        Table table = context.table(oid);
        List<Column> required = Lists.filter(table.columns(), Column::notNull);
        List<Column> named =
                Lists.map(
                        required,
                        column ->
                                column.withNotNullName(
                                        context.catalog().notNullName(table, column)));
        if (!named.equals(required)) {
            context.edit(oid, draft -> named.forEach(draft::replace));
        }
    }

    public Schema schemaForNew(QualifiedName name, Ddl.Persistence persistence) {
        Schema schema = schemaForNew(name, persistence == Ddl.Persistence.TEMPORARY);
        if (schema.isTemporary() && persistence == Ddl.Persistence.UNLOGGED) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "only temporary relations may be created in temporary schemas");
        }
        return schema;
    }
}
