package io.coppice.coordinator.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableDraft;
import io.coppice.catalog.model.UserType;
import io.coppice.coordinator.txn.CatalogEditor;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.Planner;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What all DDL shares: finding and naming objects, editing tables, binding expressions and running SQL.
record DdlContext(StatementScope scope, DdlHost host) {
    static final String TEMPORARY_ALIAS = "pg_temp";
    static final Set<String> SYSTEM_SCHEMAS = Set.of("pg_catalog", "information_schema", "coppice");
    private static final int MAX_NAME_BYTES = 63;

    Catalog catalog() {
        return scope.catalog();
    }

    CatalogEditor editor() {
        return scope.editor();
    }

    PlanningContext planning() {
        return host.planning(catalog());
    }

    RolePrivileges rights() {
        return new RolePrivileges(
                catalog(), editor().database(), catalog().role(host.identity().current().oid()));
    }

    /// The session's own temporary schema takes a privilege on the database instead.
    void requireCreateIn(Schema schema) {
        if (isOwnTemporary(schema)) {
            requireTemporary();
        } else {
            rights().require(schema.oid(), Privilege.CREATE);
        }
    }

    private void requireTemporary() {
        if (!rights().holds(editor().database(), Privilege.TEMPORARY)) {
            throw RolePrivileges.denied(
                    "permission denied to create temporary tables in database \"%s\"",
                    planning().environment().database());
        }
    }

    private boolean isOwnTemporary(Schema schema) {
        return schema.isTemporary() && schema.name().equals(editor().temporarySchema());
    }

    /// The schemas in which an object that exists is looked for.
    private Stream<Schema> usableSchemasFor(QualifiedName name) {
        List<Schema> schemas = schemasFor(name).toList();
        schemas.stream()
                .filter(schema -> name.schema() != null && !isOwnTemporary(schema))
                .forEach(schema -> rights().require(schema.oid(), Privilege.USAGE));
        return schemas.stream();
    }

    void notice(SqlState state, String format, Object... arguments) {
        host.notice(SqlError.of(state, format, arguments));
    }

    /// Fails with `error`, unless IF EXISTS or IF NOT EXISTS has turned it into a notice.
    void failOrSkip(boolean skip, SqlError error) {
        if (!skip) {
            throw error;
        }
        boolean duplicate = requireNonNull(error.getMessage()).endsWith("already exists");
        notice(
                duplicate ? error.state() : SqlState.SUCCESSFUL_COMPLETION,
                "%s, skipping",
                error.getMessage());
    }

    Optional<Schema> findSchema(String name) {
        return catalog()
                .findSchema(
                        editor().database(),
                        name.equals(TEMPORARY_ALIAS) ? editor().temporarySchema() : name);
    }

    Schema schema(String name) {
        return findSchema(name)
                .orElseThrow(
                        () ->
                                SYSTEM_SCHEMAS.contains(name)
                                        ? SqlError.of(
                                                        SqlState.INSUFFICIENT_PRIVILEGE,
                                                        "permission denied for schema %s",
                                                        name)
                                                .detail("System schemas cannot be changed.")
                                        : SqlError.of(
                                                SqlState.INVALID_SCHEMA_NAME,
                                                "schema \"%s\" does not exist",
                                                name));
    }

    /// The schemas in which a name is looked for.
    private Stream<Schema> schemasFor(QualifiedName name) {
        if (name.database() != null
                && !name.database().equals(planning().environment().database())) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cross-database references are not implemented: \"%s.%s\"",
                            name.database(),
                            name)
                    .at(name.position());
        }
        return (name.schema() == null ? planning().searchPath() : List.of(name.schema()))
                .stream().flatMap(schema -> findSchema(schema).stream());
    }

    /// The schema that a new object goes into.
    Schema schemaForNew(QualifiedName name, boolean temporary) {
        if (temporary && name.schema() != null && !name.schema().equals(TEMPORARY_ALIAS)) {
            throw SqlError.of(
                            SqlState.INVALID_TABLE_DEFINITION,
                            "cannot create temporary relation in non-temporary schema")
                    .at(name.position());
        }
        if (temporary || TEMPORARY_ALIAS.equals(name.schema())) {
            requireTemporary();
            if (findSchema(TEMPORARY_ALIAS).isEmpty()) {
                editor().put(
                                new Schema(
                                        editor().newOid(),
                                        editor().database(),
                                        editor().temporarySchema()));
            }
            return schema(TEMPORARY_ALIAS);
        }
        Schema found =
                schemasFor(name)
                        .filter(schema -> !schema.isTemporary())
                        .findFirst()
                        .orElseGet(
                                () -> {
                                    if (name.schema() == null) {
                                        throw SqlError.of(
                                                        SqlState.INVALID_SCHEMA_NAME,
                                                        "no schema has been selected to create in")
                                                .at(name.position());
                                    }
                                    return schema(name.schema());
                                });
        requireCreateIn(found);
        lock(found.oid(), TableLock.ACCESS_SHARE);
        return found;
    }

    Optional<Relation> findRelation(QualifiedName name) {
        return usableSchemasFor(name)
                .flatMap(schema -> catalog().findRelation(schema.oid(), name.name()).stream())
                .findFirst();
    }

    Optional<UserType> findType(QualifiedName name) {
        return usableSchemasFor(name)
                .flatMap(schema -> catalog().findType(schema.oid(), name.name()).stream())
                .findFirst();
    }

    UserType type(QualifiedName name) {
        return findType(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.UNDEFINED_OBJECT,
                                        "type \"%s\" does not exist",
                                        name));
    }

    Relation relation(QualifiedName name) {
        return findRelation(name).orElseThrow(() -> noRelation(name));
    }

    static SqlError noRelation(QualifiedName name) {
        return SqlError.of(SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", name);
    }

    static SqlError notA(String noun, Relation relation) {
        return SqlError.of(
                SqlState.WRONG_OBJECT_TYPE,
                "\"%s\" is not %s %s",
                relation.name(),
                noun.equals("index") ? "an" : "a",
                noun);
    }

    Table table(QualifiedName name) {
        return asTable(relation(name));
    }

    static Table asTable(Relation relation) {
        if (relation instanceof Table table) {
            return table;
        }
        throw notA("table", relation);
    }

    Table table(long oid) {
        return catalog().table(oid);
    }

    Table lockedTable(QualifiedName name, TableLock mode) {
        Table table = table(name);
        lock(table.oid(), mode);
        return table;
    }

    void lock(long oid, TableLock mode) {
        scope.lock(oid, mode, false);
    }

    /// Replaces a table with its next version. Any change keeps writers out, and most readers too.
    Table edit(long oid, Consumer<TableDraft> change) {
        lock(oid, TableLock.SHARE_ROW_EXCLUSIVE);
        Table next = table(oid).edited(change);
        editor().put(next);
        return next;
    }

    /// The table and its partitions at every depth, parents first.
    List<Table> family(long oid) {
        return catalog().withPartitions(table(oid));
    }

    static Column column(Table table, Name name) {
        return table.findColumn(name.text())
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.UNDEFINED_COLUMN,
                                        "column \"%s\" of relation \"%s\" does not exist",
                                        name,
                                        table.name()));
    }

    /// The ids of columns, each of which must exist.
    ///
    /// @param missing the message for one that does not, with a place for its name
    static List<Integer> columnIds(Table table, List<Name> names, String missing) {
        return names.stream()
                .map(
                        name ->
                                table.findColumn(name.text())
                                        .orElseThrow(
                                                () ->
                                                        SqlError.of(
                                                                        SqlState.UNDEFINED_COLUMN,
                                                                        missing,
                                                                        name)
                                                                .at(name.position()))
                                        .id())
                .toList();
    }

    static List<String> columnNames(Table table, List<Integer> ids) {
        return ids.stream().map(id -> table.column(id).name()).toList();
    }

    /// Reserves a relation's name. Returns false, with a notice, if it is taken and that is allowed.
    boolean claim(long schema, String name, boolean ifNotExists) {
        editor().lockName(schema, name);
        boolean taken = catalog().findRelation(schema, name).isPresent();
        if (taken) {
            failOrSkip(
                    ifNotExists,
                    SqlError.of(SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists", name));
        }
        return !taken;
    }

    /// A name such as `orders_id_key`, with a number added if it is taken.
    String inventName(Table table, List<String> columns, String suffix) {
        String stem =
                String.join("_", Stream.concat(Stream.of(table.name()), columns.stream()).toList());
        for (int number = 0; ; number++) {
            String ending = "_" + suffix + (number == 0 ? "" : number);
            while ((stem + ending).getBytes(UTF_8).length > MAX_NAME_BYTES) {
                stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
            }
            if (catalog().findRelation(table.schema(), stem + ending).isEmpty()
                    && table.findConstraint(stem + ending).isEmpty()) {
                return stem + ending;
            }
        }
    }

    /// See `Planner.bindExpression`.
    StoredExpression bind(
            Sourced<Expression> expression,
            @Nullable Table table,
            @Nullable SqlType type,
            String clause) {
        return new StoredExpression(
                expression.text(),
                Planner.bindExpression(expression.node(), table, type, clause, planning()));
    }

    StoredExpression bind(
            String sql, @Nullable Table table, @Nullable SqlType type, String clause) {
        return bind(new Sourced<>(Parser.expression(sql), sql), table, type, clause);
    }

    /// The value of an expression that reads no column.
    Expr.Constant evaluate(Expr expression) {
        return new Expr.Constant(
                expression.type(),
                new Bindings(planning().environment(), List.of()).value(expression));
    }

    /// A relation's name as SQL text.
    String quoted(Relation relation) {
        return Keywords.quoteIfNeeded(catalog().schemaOf(relation).name())
                + "."
                + Keywords.quoteIfNeeded(relation.name());
    }

    /// Runs a statement as a step of its own, and returns the number of its rows.
    long run(Plannable statement, BatchSink rows) {
        scope.advance();
        long count = host.run(Planner.plan(statement, List.of(), planning()), rows);
        scope.advance();
        return count;
    }

    /// Some row of a query over tables that are locked against writers, as they are now.
    Optional<Batch> anyRow(String query) {
        List<Batch> rows = new ArrayList<>();
        editor().readLatest();
        run(Parser.query(query + " LIMIT 1"), batch -> batch.size() == 0 || rows.add(batch.copy()));
        return rows.stream().findFirst();
    }

    /// Changes a column in a table and in its partitions.
    void editColumn(long oid, String name, UnaryOperator<Column> change) {
        editColumn(oid, false, name, change);
    }

    void editColumn(long oid, boolean only, String name, UnaryOperator<Column> change) {
        for (Table table : family(oid, only)) {
            Column changed = change.apply(table.findColumn(name).orElseThrow());
            edit(table.oid(), draft -> draft.replace(changed));
        }
    }

    /// The table, with its partitions unless ONLY was written.
    List<Table> family(long oid, boolean only) {
        return only ? List.of(table(oid)) : family(oid);
    }
}
