package io.coppice.coordinator.system.describe;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Relation;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.ObjectNaming;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TextFormat;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.TypeNames;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.parser.Parser;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Goes between the oids of objects and their names, as the session's search path reads and writes them.
///
/// @param planning asked only when a name is needed
public record ObjectNames(Supplier<PlanningContext> planning) implements ObjectNaming {
    public SqlType type(int oid) {
        return findType(oid).orElseThrow(() -> SqlError.unsupported("the type with OID %d", oid));
    }

    /// A user's table, view, index or sequence.
    public Relation relation(QualifiedName name) {
        return relation(relationOid(name));
    }

    public Relation relation(long oid) {
        return planning.get().catalog().findRelation(oid).orElseThrow(() -> notStored(oid));
    }

    private SqlError notStored(long oid) {
        CatalogObjects.Listed system = listing().relation(oid).orElse(null);
        if (system == null) {
            return SqlError.of(
                    SqlState.UNDEFINED_TABLE, "relation with OID %d does not exist", oid);
        }
        return SqlError.of(
                SqlState.INSUFFICIENT_PRIVILEGE,
                "permission denied: \"%s\" is a system catalog",
                system.name());
    }

    public Optional<SqlType> findType(long oid) {
        return TypeNames.byOid((int) oid)
                .or(
                        () ->
                                TypeNames.polymorphic().stream()
                                        .filter(type -> type.oid() == oid)
                                        .findFirst())
                .or(() -> findUserType(oid));
    }

    private Optional<SqlType> findUserType(long oid) {
        Catalog catalog = planning.get().catalog();
        return catalog.findType(oid)
                .filter(
                        type ->
                                catalog.schema(type.schema()).database()
                                        == planning.get().database())
                .map(
                        type ->
                                type.typeOid() == oid
                                        ? type.sqlType()
                                        : SqlType.arrayOf(type.sqlType()));
    }

    @Override
    public long oidOf(TypeKind kind, String text) {
        if (text.matches("\\d+|-")) {
            return text.equals("-")
                    ? 0
                    : TextFormat.parseLong(TypeKind.OID, Bytes.of(text), TextContext.UTC);
        }
        return switch (kind) {
            case REGCLASS -> relationOid(parseName(text));
            case REGTYPE ->
                    new NameResolver(planning.get()).typeOrPolymorphic(Parser.typeName(text)).oid();
            case REGPROC, REGPROCEDURE ->
                    Routines.oidOf(planning.get(), text, kind == TypeKind.REGPROCEDURE);
            case REGROLE -> roleOid(parseName(text).name());
            default ->
                    listing()
                            .namespaces()
                            .filter(namespace -> namespace.name().equals(parseName(text).name()))
                            .findFirst()
                            .orElseThrow(() -> noSuchSchema(text))
                            .oid();
        };
    }

    private long roleOid(String name) {
        return planning.get()
                .catalog()
                .findRole(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.UNDEFINED_OBJECT,
                                        "role \"%s\" does not exist",
                                        name))
                .oid();
    }

    private static SqlError noSuchSchema(String name) {
        return SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", name);
    }

    @Override
    public String nameOf(TypeKind kind, long oid) {
        Optional<String> name =
                switch (kind) {
                    case REGCLASS -> listing().relation(oid).map(this::shortestName);
                    case REGTYPE -> findType(oid).map(this::typeName);
                    case REGPROC, REGPROCEDURE ->
                            Routines.nameOf(planning.get(), oid, kind == TypeKind.REGPROCEDURE);
                    case REGROLE ->
                            planning.get()
                                    .catalog()
                                    .findRole(oid)
                                    .map(role -> Keywords.quoteIfNeeded(role.name()));
                    default ->
                            listing()
                                    .namespaces()
                                    .filter(namespace -> namespace.oid() == oid)
                                    .findFirst()
                                    .map(namespace -> Keywords.quoteIfNeeded(namespace.name()));
                };
        return name.orElse(oid == 0 ? "-" : Long.toString(oid));
    }

    private String shortestName(CatalogObjects.Listed relation) {
        return isVisible(relation) ? Keywords.quoteIfNeeded(relation.name()) : qualified(relation);
    }

    /// With its schema, if that is not on the search path.
    public String typeName(SqlType type) {
        return new NameResolver(planning.get()).naming().type(type);
    }

    public String schemaOf(SqlType type) {
        SqlType named = type.userType();
        Catalog catalog = planning.get().catalog();
        return named == null
                ? SystemSchema.PG_CATALOG.sqlName()
                : catalog.schema(((NamedType) catalog.find(named.entry()).orElseThrow()).schema())
                        .name();
    }

    /// Whether its bare name finds it.
    public boolean isVisible(CatalogObjects.Listed relation) {
        return findRelation(QualifiedName.of(relation.name(), 0))
                .equals(Optional.of(relation.oid()));
    }

    public static String qualified(CatalogObjects.Listed relation) {
        return Keywords.quoteIfNeeded(relation.namespace().name())
                + "."
                + Keywords.quoteIfNeeded(relation.name());
    }

    private Optional<Long> findRelation(QualifiedName name) {
        return new NameResolver(planning.get()).findRelation(name).map(NameResolver.Found::oid);
    }

    /// Reads a name given as text, where even a keyword needs no quotes.
    public static QualifiedName parseName(String text) {
        String part = "\\s*+(?:\"((?:[^\"]|\"\")++)\"|([^\\s.\"]++))\\s*+";
        Matcher parts = Pattern.compile("(?:" + part + "\\.)?" + part).matcher(text);
        if (!parts.matches()) {
            throw SqlError.of(SqlState.INVALID_NAME, "invalid name syntax");
        }
        IntFunction<@Nullable String> name =
                quoted ->
                        parts.group(quoted) != null
                                ? parts.group(quoted).replace("\"\"", "\"")
                                : parts.group(quoted + 1) == null
                                        ? null
                                        : parts.group(quoted + 1).toLowerCase(Locale.ROOT);
        return new QualifiedName(null, name.apply(1), requireNonNull(name.apply(3)), 0);
    }

    private long relationOid(QualifiedName name) {
        return findRelation(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.UNDEFINED_TABLE,
                                        "relation \"%s\" does not exist",
                                        name));
    }

    private CatalogObjects listing() {
        return CatalogObjects.of(planning.get());
    }
}
