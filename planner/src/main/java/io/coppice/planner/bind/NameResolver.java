package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.print.ArrayTypeNames;
import io.coppice.catalog.print.Naming;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeNames;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/// Finds schemas, relations and types by name, for queries, DDL and `regclass` alike.
///
/// @param lookups is told of the schema of each stored object that is found
public record NameResolver(PlanningContext context, Consumer<Schema> lookups) {
    public static final String TEMPORARY_ALIAS = "pg_temp";
    private static final String SYSTEM_SCHEMA = "pg_catalog";
    private static final Pattern MISSING_PSEUDO_TYPE = Pattern.compile("event_trigger|internal");
    private static final Pattern MISSING_TYPE =
            Pattern.compile("xml|point|line|lseg|box|path|polygon|circle|pg_lsn");

    public NameResolver(PlanningContext context) {
        this(context, _ -> {});
    }

    public sealed interface Found {
        long oid();
    }

    public record Stored(Relation relation) implements Found {
        @Override
        public long oid() {
            return relation.oid();
        }
    }

    public record Supplied(SystemRelations.Definition definition) implements Found {
        @Override
        public long oid() {
            return definition.oid();
        }
    }

    public Found relation(QualifiedName name) {
        return findRelation(name).orElseThrow(() -> noSuchRelation(name));
    }

    private static SqlError noSuchRelation(QualifiedName name) {
        return SqlError.of(SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", name)
                .at(name.position());
    }

    public Optional<Found> findRelation(QualifiedName name) {
        checkDatabase(name);
        for (String schema : schemasFor(name)) {
            Optional<Found> supplied =
                    context.systemRelations().find(schema, name.name()).map(Supplied::new);
            if (supplied.isPresent()) {
                return supplied;
            }
            Optional<Relation> stored =
                    context.catalog()
                            .findRelation(context.database(), List.of(schema), name.name());
            if (stored.isPresent()) {
                lookups.accept(context.catalog().schemaOf(stored.get()));
                return stored.map(Stored::new);
            }
        }
        return Optional.empty();
    }

    public SqlType type(TypeName written) {
        QualifiedName name = written.name();
        SqlType element = findType(name).orElseThrow(() -> noType(name).at(name.position()));
        try {
            SqlType modified =
                    written.modifiers().isEmpty()
                            ? element
                            : element.withModifiers(written.modifiers());
            return written.array() && (modified.element() == null || modified instanceof DomainType)
                    ? SqlType.arrayOf(modified)
                    : modified;
        } catch (SqlError error) {
            throw error.at(name.position());
        }
    }

    /// What `table%ROWTYPE` stands for.
    public CompositeType rowType(QualifiedName table) {
        CompositeType row = findType(table).map(CompositeType::fieldsOf).orElse(null);
        if (row == null) {
            requireSchema(table);
            if (findRelation(table).orElse(null) instanceof Supplied(var system)) {
                return CompositeType.anonymous(
                        Lists.map(system.columns(), Column::name),
                        Lists.map(system.columns(), Column::type));
            }
            throw findRelation(table).isPresent() ? noType(table) : noSuchRelation(table);
        }
        return row;
    }

    /// What `table.column%TYPE` stands for.
    public SqlType columnType(QualifiedName table, String column) {
        CompositeType row = rowType(table);
        int place = row.names().indexOf(column);
        if (place < 0) {
            throw SqlError.of(
                    SqlState.UNDEFINED_COLUMN,
                    "column \"%s\" of relation \"%s\" does not exist",
                    column,
                    table.name());
        }
        return row.parts().get(place);
    }

    /// Fails if a name has a schema that does not exist.
    public void requireSchema(QualifiedName name) {
        String schema = name.schema();
        if (schema != null
                && !schema.equals(TEMPORARY_ALIAS)
                && !isStoredSchema(schema)
                && !schema.equals(SYSTEM_SCHEMA)
                && context.systemRelations()
                        .all()
                        .noneMatch(each -> each.schema().equals(schema))) {
            throw SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", schema)
                    .at(name.position());
        }
    }

    /// Whether it is the name of a type that PostgreSQL has and Coppice lacks.
    static boolean isMissingType(QualifiedName name) {
        return MISSING_TYPE.matcher(name.name()).matches();
    }

    private SqlError noType(QualifiedName name) {
        requireSchema(name);
        return isMissingType(name) || findRelation(name).orElse(null) instanceof Supplied
                ? SqlError.unsupported("type %s", name)
                : SqlError.of(SqlState.UNDEFINED_OBJECT, "type \"%s\" does not exist", name);
    }

    public Optional<SqlType> findType(QualifiedName name) {
        checkDatabase(name);
        return schemasFor(name).stream()
                .flatMap(schema -> findType(schema, name.name()).stream())
                .findFirst();
    }

    private Optional<SqlType> findType(String schema, String name) {
        if (schema.equals(SYSTEM_SCHEMA)) {
            return TypeNames.byName(name);
        }
        Optional<SqlType> named = findUserType(schema, name);
        return named.isEmpty() && name.startsWith("_") ? findArrayType(schema, name) : named;
    }

    private Optional<SqlType> findArrayType(String schema, String name) {
        Catalog catalog = context.catalog();
        return catalog.findSchema(context.database(), schema)
                .map(each -> ArrayTypeNames.in(catalog, each.oid()).get(name))
                .flatMap(element -> findUserType(schema, element.sqlType().internalName()))
                .map(SqlType::arrayOf);
    }

    private Optional<SqlType> findUserType(String schema, String name) {
        Catalog catalog = context.catalog();
        Optional<NamedType> found =
                catalog.findSchema(context.database(), schema)
                        .flatMap(each -> catalog.findType(each.oid(), name));
        found.ifPresent(type -> lookups.accept(catalog.schema(type.schema())));
        return found.map(NamedType::sqlType);
    }

    /// The type of a function's parameter or result, which may be polymorphic and has no modifier.
    public SqlType signatureType(TypeName written) {
        if (written.column() != null) {
            return PolymorphicTypes.plain(columnType(written.name(), written.column()));
        }
        QualifiedName name = written.name();
        if (isBare(written) && MISSING_PSEUDO_TYPE.matcher(name.name()).matches()) {
            throw SqlError.unsupported("type %s", name).at(name.position());
        }
        return polymorphicType(written).orElseGet(() -> PolymorphicTypes.plain(type(written)));
    }

    /// As [#type], where a polymorphic type can be named too.
    public SqlType typeOrPolymorphic(TypeName written) {
        return polymorphicType(written).orElseGet(() -> type(written));
    }

    private static Optional<SqlType> polymorphicType(TypeName written) {
        return TypeNames.polymorphic().stream()
                .filter(
                        type ->
                                isBare(written)
                                        && type.internalName().equals(written.name().name()))
                .findFirst();
    }

    private static boolean isBare(TypeName written) {
        String schema = written.name().schema();
        return !written.array() && (schema == null || schema.equals(SYSTEM_SCHEMA));
    }

    /// The users' functions that a name may mean, in the order of the path. Temporary ones need their schema's name.
    public List<Routine> routines(QualifiedName name) {
        Catalog catalog = context.catalog();
        if (name.schema() != null && name.schema().startsWith(Routine.EXACT_QUALIFIER)) {
            String digits = name.schema().substring(Routine.EXACT_QUALIFIER.length());
            List<Routine> exact =
                    digits.matches("\\d{1,10}")
                            ? Lists.only(
                                    catalog.find(Long.parseLong(digits)).stream().toList(),
                                    Routine.class)
                            : List.of();
            return Lists.filter(
                    exact,
                    routine -> catalog.schema(routine.schema()).database() == context.database());
        }
        List<Routine> found = new ArrayList<>();
        for (Schema schema : schemas(name)) {
            if (name.schema() != null || !schema.isTemporary()) {
                found.addAll(catalog.routines(schema.oid(), name.name()));
            }
        }
        return found;
    }

    /// As [#routines], for operators.
    public List<Operator> operators(QualifiedName name) {
        Catalog catalog = context.catalog();
        if (name.schema() != null && name.schema().startsWith(Operator.EXACT_QUALIFIER)) {
            return Lists.filter(
                    catalog.all(Operator.class),
                    each ->
                            (Operator.EXACT_QUALIFIER + each.oid()).equals(name.schema())
                                    && catalog.schema(each.schema()).database()
                                            == context.database());
        }
        return schemas(name).stream()
                .filter(schema -> name.schema() != null || !schema.isTemporary())
                .flatMap(schema -> catalog.operators(schema.oid(), name.name()).stream())
                .toList();
    }

    /// Whether the path names `pg_temp` before any stored schema, so that new objects go there.
    public boolean createsTemporary() {
        return context.searchPath().stream()
                .skip(1)
                .filter(name -> name.equals(TEMPORARY_ALIAS) || isStoredSchema(name))
                .findFirst()
                .equals(Optional.of(TEMPORARY_ALIAS));
    }

    private boolean isStoredSchema(String name) {
        return context.catalog().findSchema(context.database(), name).isPresent();
    }

    /// The place of a schema in the search path.
    int rankOf(String schema) {
        return schemasFor(QualifiedName.of("", 0)).indexOf(schema);
    }

    private boolean isVisible(Routine routine) {
        boolean behindBuiltIn =
                rankOf(SYSTEM_SCHEMA) < rankOf(context.catalog().schema(routine.schema()).name())
                        && Lists.any(
                                Functions.byName(routine.name()),
                                each -> each.argumentTypes().equals(routine.inputTypes()));
        Optional<Routine> first =
                routines(QualifiedName.of(routine.name(), 0)).stream()
                        .filter(each -> each.inputOids().equals(routine.inputOids()))
                        .findFirst();
        return !behindBuiltIn && first.isPresent() && first.get().oid() == routine.oid();
    }

    /// The stored schemas in which a name is looked for, in order.
    public List<Schema> schemas(QualifiedName name) {
        checkDatabase(name);
        return schemasFor(name).stream()
                .flatMap(
                        schema -> context.catalog().findSchema(context.database(), schema).stream())
                .toList();
    }

    /// Whether the bare name of a user's type finds it.
    public boolean isTypeVisible(long oid) {
        return context.catalog().find(oid).orElse(null) instanceof NamedType user
                && findType(QualifiedName.of(user.sqlType().internalName(), 0))
                        .filter(type -> type.entry() == oid)
                        .isPresent();
    }

    /// Whether the bare name of a stored relation, function or operator finds it.
    public boolean isVisible(long oid) {
        if (context.catalog().find(oid).orElse(null) instanceof Routine routine) {
            return isVisible(routine);
        }
        if (context.catalog().find(oid).orElse(null) instanceof Operator operator) {
            return operators(QualifiedName.of(operator.name(), 0)).stream()
                    .filter(each -> each.operands().equals(operator.operands()))
                    .findFirst()
                    .equals(Optional.of(operator));
        }
        return context.catalog()
                .findRelation(oid)
                .flatMap(relation -> findRelation(QualifiedName.of(relation.name(), 0)))
                .filter(found -> found.oid() == oid)
                .isPresent();
    }

    /// Names and values as this session writes them.
    public Naming naming() {
        return new SessionNaming(this);
    }

    private List<String> schemasFor(QualifiedName name) {
        if (name.schema() == null) {
            List<String> path = context.searchPath();
            if (path.contains(TEMPORARY_ALIAS)) {
                // The temporary schema comes first only where the path does not place it.
                String temporary = path.getFirst();
                path =
                        Lists.map(
                                path.subList(1, path.size()),
                                schema -> schema.equals(TEMPORARY_ALIAS) ? temporary : schema);
            }
            return path.contains(SYSTEM_SCHEMA) ? path : Lists.concat(List.of(SYSTEM_SCHEMA), path);
        }
        return name.schema().equals(TEMPORARY_ALIAS)
                ? Lists.filter(
                        context.searchPath(), schema -> schema.startsWith(Schema.TEMPORARY_PREFIX))
                : List.of(name.schema());
    }

    private void checkDatabase(QualifiedName name) {
        if (name.database() != null && !name.database().equals(context.environment().database())) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cross-database references are not implemented: \"%s.%s\"",
                            name.database(),
                            name)
                    .at(name.position());
        }
    }
}
