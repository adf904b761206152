package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.Collation;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.ast.Ddl;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// CREATE VIEW.
public record ViewCommands(DdlContext context) {
    public void create(Ddl.CreateView statement) {
        StatementDescription query =
                Planner.describe(
                        statement.query(), List.of(), context.planning().withoutRowSecurity());
        if (query.writes() || !query.parameterTypes().isEmpty()) {
            throw SqlError.unsupported("a view that has parameters, or changes or locks rows,");
        }
        List<Column> columns =
                columnsOf(
                        query,
                        statement.columns(),
                        "CREATE VIEW specifies more column names than columns");
        Definition definition =
                DefinitionWriter.define(
                        statement.query(), Lists.map(columns, Column::name), context.planning());
        List<Long> used =
                definition.references().stream().map(ObjectAddress::entry).distinct().toList();
        used.forEach(oid -> context.lock(oid, TableLock.ACCESS_SHARE));
        boolean readsTemporary = used.stream().anyMatch(context.catalog()::isTemporary);
        if (readsTemporary && !statement.temporary()) {
            context.notice(
                    SqlState.SUCCESSFUL_COMPLETION,
                    "view \"%s\" will be a temporary view",
                    statement.name().name());
        }
        Schema schema =
                new NewNames(context)
                        .schemaForNew(statement.name(), statement.temporary() || readsTemporary);
        String name = statement.name().name();
        Optional<Relation> old =
                context.catalog()
                        .findRelation(schema.oid(), name)
                        .filter(_ -> statement.orReplace());
        old.ifPresentOrElse(
                relation -> requireReplaceable(relation, columns, definition),
                () -> new NewNames(context).claimWithType(schema.oid(), name, false));
        columns.forEach(column -> new DeclaredTypes(context).lock(column.type()));
        View replaced = (View) old.orElse(null);
        View view =
                new View(
                        old.map(Relation::oid).orElseGet(context.editor()::newOid),
                        schema.oid(),
                        name,
                        replaced != null ? withDefaultsOf(replaced, columns) : columns,
                        definition,
                        replaced != null ? replaced.rule() : context.editor().newOid(),
                        replaced != null
                                ? replaced.rowType()
                                : TypedRelation.RowTypeOids.allocate(context.editor()::newOid));
        List<Trigger> triggers = replaced != null ? replaced.triggers() : List.of();
        context.editor()
                .put(
                        new ViewOptions(context)
                                .set(view.withTriggers(triggers), statement.options()));
        if (old.isEmpty()) {
            new OwnerCommands(context).adopt(view);
        } else {
            new TypeDependents(context).refresh(view.oid());
        }
    }

    private static List<Column> withDefaultsOf(View old, List<Column> columns) {
        return Lists.concat(
                Lists.map(
                        old.columns(),
                        was -> was.withCollation(columns.get(was.id() - 1).collation())),
                columns.subList(old.columns().size(), columns.size()));
    }

    /// The columns of a relation that is made from a query.
    public static List<Column> columnsOf(
            StatementDescription query, List<String> names, String tooManyNames) {
        if (names.size() > query.columns().size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "%s", tooManyNames);
        }
        Map<String, Column> columns = new LinkedHashMap<>();
        for (ResultColumn result : query.columns()) {
            String name = columns.size() < names.size() ? names.get(columns.size()) : result.name();
            SqlType type = result.type().kind() == TypeKind.UNKNOWN ? SqlType.TEXT : result.type();
            Column column =
                    Column.of(columns.size() + 1, name, type)
                            .withCollation(collationOf(result, name));
            if (columns.put(name, column) != null) {
                throw SqlError.of(
                        SqlState.DUPLICATE_COLUMN, "column \"%s\" specified more than once", name);
            }
        }
        return List.copyOf(columns.values());
    }

    private static @Nullable String collationOf(ResultColumn result, String name) {
        Collation collation = result.collation();
        if (collation == null
                || TypeCategory.ofScalar(result.type().scalar()) != TypeCategory.STRING) {
            return null;
        }
        if (collation.rival() != null) {
            throw SqlError.of(
                            SqlState.INDETERMINATE_COLLATION,
                            "no collation was derived for column \"%s\" with collatable type %s",
                            name,
                            result.type().displayName())
                    .hint("Use the COLLATE clause to set the collation explicitly.");
        }
        return collation.name();
    }

    private void requireReplaceable(Relation relation, List<Column> columns, Definition query) {
        if (!(relation instanceof View old)) {
            throw ObjectLookup.notA("view", relation);
        }
        context.lock(old.oid(), TableLock.ACCESS_EXCLUSIVE);
        if (reaches(query, old.oid())) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "infinite recursion detected in rules for relation \"%s\"",
                    old.name());
        }
        if (columns.size() < old.columns().size()) {
            throw SqlError.of(SqlState.INVALID_TABLE_DEFINITION, "cannot drop columns from view");
        }
        columns.stream()
                .filter(column -> TypeDependents.holds(column.type(), old.oid()))
                .forEach(
                        column ->
                                new DeclaredTypes(context)
                                        .admit(old, column.name(), column.type()));
        for (Column was : old.columns()) {
            Column now = columns.get(was.id() - 1);
            if (!was.name().equals(now.name())) {
                throw SqlError.of(
                        SqlState.INVALID_TABLE_DEFINITION,
                        "cannot change name of view column \"%s\" to \"%s\"",
                        was.name(),
                        now.name());
            }
            if (was.type().equals(now.type())
                    && was.collation() != null
                    && !was.collation().equals(now.collation())) {
                throw SqlError.of(
                        SqlState.INVALID_TABLE_DEFINITION,
                        "cannot change collation of view column \"%s\" from \"%s\" to \"%s\"",
                        was.name(),
                        was.collation(),
                        Objects.requireNonNullElse(now.collation(), "default"));
            }
            if (!was.type().equals(now.type())) {
                throw SqlError.of(
                        SqlState.INVALID_TABLE_DEFINITION,
                        "cannot change data type of view column \"%s\" from %s to %s",
                        was.name(),
                        was.type(),
                        now.type());
            }
        }
    }

    private boolean reaches(Definition query, long view) {
        return Lists.any(
                query.relationsRead(),
                oid ->
                        oid == view
                                || (context.catalog().find(oid).orElse(null) instanceof View inner
                                        && reaches(inner.query(), view)));
    }
}
