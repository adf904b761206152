package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeNames;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.TypeName;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/// Finds relations and types by name.
///
/// @param lookups is told of the schema of each stored object that is found
record NameResolver(
        PlanningContext context,
        Catalog catalog,
        List<String> searchPath,
        Consumer<Schema> lookups) {
    private static final String SYSTEM_SCHEMA = "pg_catalog";
    private static final Pattern MISSING_TYPE =
            Pattern.compile(
                    "money|macaddr8?|(var)?bit|xml|point|line|lseg|box|path|polygon"
                            + "|circle|tsvector|tsquery|(int4|int8|num|ts|tstz|date)range|pg_lsn");

    sealed interface Found {
        long oid();
    }

    record Stored(Relation relation) implements Found {
        @Override
        public long oid() {
            return relation.oid();
        }
    }

    record Supplied(SystemRelations.Definition definition) implements Found {
        @Override
        public long oid() {
            return definition.oid();
        }
    }

    Found relation(QualifiedName name) {
        return findRelation(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                                SqlState.UNDEFINED_TABLE,
                                                "relation \"%s\" does not exist",
                                                name)
                                        .at(name.position()));
    }

    Optional<Found> findRelation(QualifiedName name) {
        checkDatabase(name);
        for (String schema : schemasFor(name)) {
            Optional<Found> supplied =
                    context.systemRelations().find(schema, name.name()).map(Supplied::new);
            if (supplied.isPresent()) {
                return supplied;
            }
            Optional<Relation> stored =
                    catalog.findRelation(context.database(), List.of(schema), name.name());
            if (stored.isPresent()) {
                lookups.accept(catalog.schemaOf(stored.get()));
                return stored.map(Stored::new);
            }
        }
        return Optional.empty();
    }

    SqlType type(TypeName written) {
        QualifiedName name = written.name();
        SqlType element =
                findType(name)
                        .orElseThrow(
                                () ->
                                        (MISSING_TYPE.matcher(name.name()).matches()
                                                        ? SqlError.unsupported("type %s", name)
                                                        : SqlError.of(
                                                                SqlState.UNDEFINED_OBJECT,
                                                                "type \"%s\" does not exist",
                                                                name))
                                                .at(name.position()));
        try {
            SqlType modified =
                    written.modifiers().isEmpty()
                            ? element
                            : element.withModifiers(written.modifiers());
            return written.array() && modified.element() == null
                    ? SqlType.arrayOf(modified)
                    : modified;
        } catch (SqlError error) {
            throw error.at(name.position());
        }
    }

    Optional<SqlType> findType(QualifiedName name) {
        checkDatabase(name);
        return schemasFor(name).stream()
                .flatMap(schema -> findType(schema, name.name()).stream())
                .findFirst();
    }

    private Optional<SqlType> findType(String schema, String name) {
        return schema.equals(SYSTEM_SCHEMA)
                ? TypeNames.byName(name)
                : catalog.findSchema(context.database(), schema)
                        .flatMap(found -> catalog.findType(found.oid(), name))
                        .map(
                                type -> {
                                    lookups.accept(catalog.schema(type.schema()));
                                    return SqlType.of(type.type());
                                });
    }

    private List<String> schemasFor(QualifiedName name) {
        if (name.schema() == null) {
            return searchPath.contains(SYSTEM_SCHEMA)
                    ? searchPath
                    : Lists.concat(List.of(SYSTEM_SCHEMA), searchPath);
        }
        return name.schema().equals("pg_temp")
                ? Lists.filter(searchPath, schema -> schema.startsWith(Schema.TEMPORARY_PREFIX))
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
