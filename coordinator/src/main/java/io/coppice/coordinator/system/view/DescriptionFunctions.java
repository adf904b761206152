package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.OperatorClass;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.ObjectNames;
import io.coppice.coordinator.system.describe.Routines;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.QualifiedName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// `pg_describe_object`, for the kinds of object that an extension can hold.
public final class DescriptionFunctions {
    private DescriptionFunctions() {}

    @SqlFunction(
            value = "pg_describe_object(oid, oid, int4) text",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static @Nullable String describe(CallSite site, long catalog, long oid, long column) {
        if (column != 0) {
            throw SqlError.unsupported("describing a column");
        }
        return description(SessionView.of(site), catalog, oid).orElse(null);
    }

    private static Optional<String> description(SessionView view, long catalog, long oid) {
        ObjectNames names = view.names();
        if (catalog == RoutineCatalogs.PG_PROC) {
            return Routines.find(view.catalog(), oid)
                    .map(_ -> "function " + names.nameOf(TypeKind.REGPROCEDURE, oid));
        }
        if (catalog == TypeCatalogs.PG_TYPE) {
            return names.findType(oid).map(type -> "type " + names.typeName(type));
        }
        if (catalog == RelationCatalogs.PG_NAMESPACE) {
            return CatalogObjects.of(view)
                    .namespaces()
                    .filter(schema -> schema.oid() == oid)
                    .findFirst()
                    .map(schema -> "schema " + schema.name());
        }
        if (catalog == RelationCatalogs.PG_CLASS) {
            return CatalogObjects.of(view)
                    .relation(oid)
                    .map(relation -> noun(relation) + " " + names.nameOf(TypeKind.REGCLASS, oid));
        }
        if (catalog == OperatorClassCatalog.PG_OPCLASS) {
            return OperatorClassCatalog.find(oid).map(found -> operatorClass(view, found));
        }
        throw SqlError.unsupported(
                "describing an object of %s", names.nameOf(TypeKind.REGCLASS, catalog));
    }

    private static String noun(CatalogObjects.Listed relation) {
        return switch (relation.kind()) {
            case 'v' -> "view";
            case 'm' -> "materialized view";
            case 'i', 'I' -> "index";
            case 'S' -> "sequence";
            case 'c' -> "composite type";
            default -> "table";
        };
    }

    private static String operatorClass(SessionView view, OperatorClass found) {
        var path = new NameResolver(view.planning()).schemas(QualifiedName.of(found.name(), 0));
        String prefix =
                OperatorClassCatalog.extensionOf(view, found)
                        .map(extension -> view.catalog().schema(extension.schema()))
                        .filter(schema -> !path.contains(schema))
                        .map(schema -> Keywords.quoteIfNeeded(schema.name()) + ".")
                        .orElse("");
        return "operator class %s%s for access method %s"
                .formatted(prefix, found.name(), found.method().method());
    }
}
