package io.coppice.coordinator.ddl.context;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/// Finds the objects that a statement names.
public record ObjectLookup(DdlContext context) {
    public static final Set<String> SYSTEM_SCHEMAS =
            Set.of("pg_catalog", "information_schema", "coppice");

    public Optional<Relation> findRelation(QualifiedName name) {
        return resolverFor(name).findRelation(name).map(found -> requireStored(found, name));
    }

    public boolean isSystemRelation(QualifiedName name) {
        return resolverFor(name).findRelation(name).orElse(null) instanceof NameResolver.Supplied;
    }

    private static Relation requireStored(NameResolver.Found found, QualifiedName name) {
        return switch (found) {
            case NameResolver.Stored(var relation) -> relation;
            case NameResolver.Supplied _ ->
                    throw SqlError.of(
                            SqlState.INSUFFICIENT_PRIVILEGE,
                            "permission denied: \"%s\" is a system catalog",
                            name.name());
        };
    }

    public Optional<NamedType> findType(QualifiedName name) {
        return resolverFor(name)
                .findType(name)
                .flatMap(type -> context.catalog().find(type.entry()))
                .map(NamedType.class::cast);
    }

    /// The type that a statement about a TYPE or a DOMAIN names. A row type goes only with its table or view.
    public NamedType type(Ddl.ObjectKind kind, QualifiedName name) {
        NamedType type = kind == Ddl.ObjectKind.DOMAIN ? domain(name) : type(name);
        if (type instanceof Table || type instanceof View) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "%s is a table's row type", name)
                    .hint("Use ALTER TABLE instead.");
        }
        return type;
    }

    public Domain domain(QualifiedName name) {
        if (type(name) instanceof Domain domain) {
            return domain;
        }
        throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "%s is not a domain", name);
    }

    /// The search path has only schemas that the role may use, while one that is written must be checked.
    public NameResolver resolverFor(QualifiedName name) {
        NameResolver names = new NameResolver(context.planning());
        for (Schema schema : names.schemas(name)) {
            if (name.schema() != null && !isOwnTemporary(schema)) {
                context.rights().require(schema.oid(), Privilege.USAGE);
            }
        }
        return names;
    }

    public Database database(String name) {
        return context.catalog()
                .findDatabase(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.INVALID_CATALOG_NAME,
                                        "database \"%s\" does not exist",
                                        name));
    }

    public Optional<Schema> findSchema(String name) {
        return context.catalog()
                .findSchema(
                        context.editor().database(),
                        name.equals(NameResolver.TEMPORARY_ALIAS)
                                ? context.editor().temporarySchema()
                                : name);
    }

    public Schema schema(String name) {
        return findSchema(name).orElseThrow(() -> unusableSchema(name));
    }

    private static SqlError unusableSchema(String name) {
        return SYSTEM_SCHEMAS.contains(name)
                ? SqlError.of(
                                SqlState.INSUFFICIENT_PRIVILEGE,
                                "permission denied for schema %s",
                                name)
                        .detail("System schemas cannot be changed.")
                : SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", name);
    }

    public NamedType type(QualifiedName name) {
        return findType(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.UNDEFINED_OBJECT,
                                        "type \"%s\" does not exist",
                                        name));
    }

    public Relation relation(QualifiedName name) {
        return findRelation(name).orElseThrow(() -> noRelation(name));
    }

    public static SqlError noRelation(QualifiedName name) {
        return SqlError.of(SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", name);
    }

    public static SqlError notA(String noun, Relation relation) {
        return SqlError.of(
                SqlState.WRONG_OBJECT_TYPE,
                "\"%s\" is not %s %s",
                relation.name(),
                noun.equals("index") ? "an" : "a",
                noun);
    }

    public Table table(QualifiedName name) {
        return asTable(relation(name));
    }

    public static Table asTable(Relation relation) {
        if (withRows(relation).isMaterializedView()) {
            throw notA("table", relation);
        }
        return (Table) relation;
    }

    /// A table or a materialized view.
    public static Table withRows(Relation relation) {
        if (relation instanceof Table table) {
            return table;
        }
        throw notA("table", relation);
    }

    public Table lockedTable(QualifiedName name, TableLock mode) {
        Table table = table(name);
        context.lock(table.oid(), mode);
        return table;
    }

    public Table lockedWithRows(QualifiedName name, TableLock mode) {
        Table table = withRows(relation(name));
        context.lock(table.oid(), mode);
        return table;
    }

    public static Column column(TypedRelation table, Name name) {
        return table.columns().stream()
                .filter(column -> column.name().equals(name.text()))
                .findFirst()
                .orElseThrow(() -> noColumn(table, name.text()));
    }

    public static SqlError noColumn(Relation relation, String name) {
        return SqlError.of(
                SqlState.UNDEFINED_COLUMN,
                "column \"%s\" of relation \"%s\" does not exist",
                name,
                relation.name());
    }

    /// The ids of columns, each of which must exist.
    ///
    /// @param missing the message for one that does not, with a place for its name
    public static List<Integer> columnIds(Table table, List<Name> names, String missing) {
        return names.stream().map(name -> columnId(name, table, missing)).toList();
    }

    private static int columnId(Name name, Table table, String missing) {
        return table.findColumn(name.text())
                .orElseThrow(
                        () ->
                                SqlError.of(SqlState.UNDEFINED_COLUMN, missing, name)
                                        .at(name.position()))
                .id();
    }

    public static List<String> columnNames(Table table, List<Integer> ids) {
        return ids.stream().map(id -> table.column(id).name()).toList();
    }

    boolean isOwnTemporary(Schema schema) {
        return schema.isTemporary() && schema.name().equals(context.editor().temporarySchema());
    }

    /// As in PostgreSQL, ALTER TABLE serves for any relation.
    public Optional<Relation> find(Ddl.ObjectKind kind, QualifiedName name, boolean ifExists) {
        Optional<Relation> found = findRelation(name);
        if (found.isEmpty()) {
            context.failOrSkip(ifExists, noRelation(name));
        } else if (found.get() instanceof CompositeRelation) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is a composite type", name.name())
                    .hint("Use ALTER TYPE instead.");
        } else if (kind != Ddl.ObjectKind.TABLE) {
            requireKind(kind, found.get());
        }
        return found;
    }

    public static void requireKind(Ddl.ObjectKind kind, Relation relation) {
        if (!kind.toString().equalsIgnoreCase(relation.noun())) {
            throw notA(kind.toString().toLowerCase(Locale.ROOT), relation);
        }
    }

    public static Constraint constraint(Table table, String name) {
        return table.findConstraint(name).orElseThrow(() -> noConstraint(table, name));
    }

    /// The same for COMMENT and RENAME, whose error PostgreSQL words otherwise.
    public static Constraint constraintFor(Table table, String name) {
        return table.findConstraint(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.UNDEFINED_OBJECT,
                                        "constraint \"%s\" for table \"%s\" does not exist",
                                        name,
                                        table.name()));
    }

    public static SqlError noConstraint(Table table, String name) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT,
                "constraint \"%s\" of relation \"%s\" does not exist",
                name,
                table.name());
    }

    public static Trigger trigger(Table owner, String name) {
        return owner.findTrigger(name).orElseThrow(() -> noTrigger(owner, name));
    }

    public static SqlError noTrigger(Table owner, String name) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT,
                "trigger \"%s\" for table \"%s\" does not exist",
                name,
                owner.name());
    }

    /// A table, or a view as [View#asTable] has it.
    public Table triggerOwner(QualifiedName name) {
        return switch (relation(name)) {
            case Table table when !table.isMaterializedView() -> table;
            case View view -> view.asTable();
            case Relation other ->
                    throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "relation \"%s\" cannot have triggers",
                            other.name());
        };
    }

    public static Domain.Rule constraint(Domain domain, String name) {
        return domain.findConstraint(name).orElseThrow(() -> noConstraint(domain, name));
    }

    public static SqlError noConstraint(Domain domain, String name) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT,
                "constraint \"%s\" of domain \"%s\" does not exist",
                name,
                domain.name());
    }

    public static void requireTopmost(Table table, String action) {
        if (table.parent() != null) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "cannot %s a partition", action)
                    .hint("Change the partitioned table instead.");
        }
    }
}
