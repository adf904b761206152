package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.catalog.model.Privilege;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.NameScope;
import io.coppice.coordinator.system.describe.ObjectNames;
import io.coppice.coordinator.system.view.ServerCatalogs;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.Modifiers;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.NameResolver;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Casts and functions between the oids of objects and their names.
public final class NameFunctions {
    private NameFunctions() {}

    @SqlCast(
            value =
                    "unknown, text, varchar -> regclass, regtype, regproc, regprocedure, regnamespace, regrole",
            volatility = STABLE,
            coordinatorOnly = true)
    public static long fromName(CallSite site, String name) {
        NameScope view = NameScope.of(site);
        // As in PostgreSQL, a literal only finds no relation there.
        if (site.resultType().kind() == TypeKind.REGCLASS
                && site.argumentType(0).kind() != TypeKind.UNKNOWN
                && name.contains(".")) {
            new NameResolver(view.planning()).requireSchema(ObjectNames.parseName(name));
        }
        long oid = view.names().oidOf(site.resultType().kind(), name);
        if (site.resultType().kind() == TypeKind.REGCLASS && name.contains(".")) {
            view.catalog()
                    .findRelation(oid)
                    .map(view.catalog()::schemaOf)
                    .filter(schema -> !schema.isTemporary())
                    .ifPresent(schema -> view.rights().require(schema.oid(), Privilege.USAGE));
        }
        return oid;
    }

    @SqlCast(
            value =
                    "regclass, regtype, regproc, regprocedure, regnamespace, regrole -> text, varchar, name",
            context = CastContext.ASSIGNMENT,
            volatility = STABLE,
            coordinatorOnly = true)
    public static Bytes toName(CallSite site, long oid) {
        return Modifiers.fit(
                site.resultType(),
                Bytes.of(SessionView.of(site).names().nameOf(site.argumentType(0).kind(), oid)));
    }

    @SqlFunction(value = "to_regclass(text) regclass", volatility = STABLE, coordinatorOnly = true)
    @SqlFunction(value = "to_regtype(text) regtype", volatility = STABLE, coordinatorOnly = true)
    @SqlFunction(
            value = "to_regprocedure(text) regprocedure",
            volatility = STABLE,
            coordinatorOnly = true)
    @SqlFunction(value = "to_regrole(text) regrole", volatility = STABLE, coordinatorOnly = true)
    @SqlFunction(value = "to_regproc(text) regproc", volatility = STABLE, coordinatorOnly = true)
    @SqlFunction(
            value = "to_regnamespace(text) regnamespace",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Long find(CallSite site, String name) {
        try {
            return fromName(site, name);
        } catch (SqlError _) {
            return null;
        }
    }

    @SqlFunction(value = "pg_typeof(any) regtype", strict = false, volatility = STABLE)
    public static Long typeOf(CallSite site, @Nullable Object unused) {
        return (long) site.argumentType(0).oid();
    }

    @SqlFunction(
            value = "pg_basetype(regtype) regtype",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Long baseType(CallSite site, long oid) {
        return SessionView.of(site)
                .names()
                .findType(oid)
                .map(type -> (long) type.base().oid())
                .orElse(null);
    }

    @SqlFunction(
            value = "format_type(oid, int4) text",
            strict = false,
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String formatType(
            CallSite site, @Nullable Long oid, @Nullable Long modifier) {
        if (oid == null) {
            return null;
        }
        ObjectNames names = SessionView.of(site).names();
        return names.findType(oid)
                .map(type -> typeText(type, modifier, names))
                .orElse(oid == 0 ? "-" : "???");
    }

    private static String typeText(SqlType type, @Nullable Long modifier, ObjectNames names) {
        String unlimited = type.nameWithoutLength();
        return modifier != null && modifier < 0 && unlimited != null
                ? unlimited
                : names.typeName(type.withModifier(modifier == null ? -1 : modifier.intValue()));
    }

    @SqlFunction(
            value = "pg_table_is_visible(oid) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean isRelationVisible(CallSite site, long oid) {
        SessionView view = SessionView.of(site);
        return CatalogObjects.of(view).relation(oid).map(view.names()::isVisible).orElse(null);
    }

    @SqlFunction(
            value = "pg_type_is_visible(oid) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    @SqlFunction(
            value = "pg_collation_is_visible(oid) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static boolean isVisible(CallSite site, long oid) {
        SessionView view = SessionView.of(site);
        return view.names()
                .findType(oid)
                .map(SqlType::userType)
                .map(type -> new NameResolver(view.planning()).isTypeVisible(type.entry()))
                .orElse(true);
    }

    @SqlFunction(value = "pg_get_userbyid(oid) name", volatility = STABLE, coordinatorOnly = true)
    public static String roleName(CallSite site, long oid) {
        return AccessText.of(SessionView.of(site)).roleName(oid);
    }

    @SqlFunction("pg_encoding_to_char(int4) name")
    public static String encodingName(long encoding) {
        return encoding == ServerCatalogs.UTF8 ? "UTF8" : "";
    }

    @SqlFunction("pg_get_keywords() setof (word text, catcode char)")
    public static Iterator<Object[]> keywords() {
        return Map.of(
                        "R",
                        Keywords.RESERVED,
                        "T",
                        Keywords.FUNCTION_ONLY,
                        "C",
                        Keywords.COLUMN_ONLY)
                .entrySet()
                .stream()
                .flatMap(NameFunctions::keywordRows)
                .sorted(Comparator.comparing(row -> (Bytes) row[0]))
                .iterator();
    }

    private static Stream<Object[]> keywordRows(Map.Entry<String, Set<String>> category) {
        return category.getValue().stream()
                .map(word -> new Object[] {Bytes.of(word), Bytes.of(category.getKey())});
    }
}
