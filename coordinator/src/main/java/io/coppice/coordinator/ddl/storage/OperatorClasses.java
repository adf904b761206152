package io.coppice.coordinator.ddl.storage;

import io.coppice.catalog.model.Extension;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.OperatorClass;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.ExtensionType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Checks the operator class that a key names or needs.
public record OperatorClasses(DdlContext context) {
    /// Each class of PostgreSQL's methods, with the first type that it accepts. B-trees come first.
    public static final Map<OperatorClass, TypeKind> ALL = listAll();

    private static Map<OperatorClass, TypeKind> listAll() {
        Map<OperatorClass, TypeKind> all = new LinkedHashMap<>();
        for (Index.Kind method :
                Lists.filter(List.of(Index.Kind.values()), Index.Kind::isStandard)) {
            for (TypeKind kind : TypeKind.values()) {
                SqlType type =
                        kind == TypeKind.ARRAY ? SqlType.arrayOf(SqlType.INT4) : SqlType.of(kind);
                if (kind == TypeKind.ENUM
                        || kind == TypeKind.RECORD
                        || !(DeclaredTypes.isPseudo(type) || type instanceof ExtensionType)) {
                    OperatorClass.accepting(method, type)
                            .forEach(each -> all.putIfAbsent(each, kind));
                }
            }
        }
        return all;
    }

    /// @param written null if the key names none
    public OperatorClass find(Index.Kind method, @Nullable String written, SqlType type) {
        String name = written == null ? null : written.substring(written.lastIndexOf('.') + 1);
        return OperatorClass.find(method, type, name)
                .filter(this::isInstalled)
                .orElseThrow(
                        () ->
                                name == null
                                        ? noDefault(method, type)
                                        : unsuitable(method, name, type));
    }

    /// The oid of the one that a class comes with.
    public @Nullable Long extensionOf(OperatorClass found) {
        return Optional.ofNullable(found.extension())
                .flatMap(name -> context.catalog().findExtension(context.editor().database(), name))
                .map(Extension::oid)
                .orElse(null);
    }

    private boolean isInstalled(OperatorClass found) {
        return found.extension() == null || extensionOf(found) != null;
    }

    static SqlError noDefault(Index.Kind method, SqlType type) {
        return SqlError.of(
                        SqlState.UNDEFINED_OBJECT,
                        "data type %s has no default operator class for access method \"%s\"",
                        type.withoutModifier().displayName(),
                        method.isStandard() ? method.method() : "btree")
                .hint(
                        "You must specify an operator class for the index or define a default operator class for the data type.");
    }

    private SqlError unsuitable(Index.Kind method, String name, SqlType type) {
        if (ALL.keySet().stream()
                .noneMatch(
                        each ->
                                each.method() == (method.isStandard() ? method : Index.Kind.BTREE)
                                        && each.name().equals(name)
                                        && isInstalled(each))) {
            return SqlError.of(
                    SqlState.UNDEFINED_OBJECT,
                    "operator class \"%s\" does not exist for access method \"%s\"",
                    name,
                    method.method());
        }
        if (name.startsWith("bpchar")
                && (type.kind() == TypeKind.TEXT || type.kind() == TypeKind.VARCHAR)) {
            return SqlError.unsupported(
                    "operator class \"%s\" for type %s", name, type.displayName());
        }
        return mismatch(name, type);
    }

    static SqlError mismatch(String name, SqlType type) {
        return SqlError.of(
                SqlState.DATATYPE_MISMATCH,
                "operator class \"%s\" does not accept data type %s",
                name,
                type.withoutModifier().displayName());
    }
}
