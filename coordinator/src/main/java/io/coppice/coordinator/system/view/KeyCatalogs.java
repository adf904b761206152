package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Index;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Definitions;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The relations of `pg_catalog` that describe indexes and constraints.
final class KeyCatalogs {
    private KeyCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(indexes(), constraints(), indexesView(), OperatorClassCatalog.relation());
    }

    private static SystemRelation<?> indexes() {
        return SystemRelation.of(
                        "pg_index", 2610, view -> CatalogObjects.of(view).stored(Index.class))
                .column("indexrelid oid", Index::oid)
                .column("indrelid oid", Index::table)
                .column("indnatts int2", index -> index.keys().size() + index.columns().size())
                .column("indnkeyatts int2", index -> index.keys().size())
                .column("indisunique bool", Index::isDeclaredUnique)
                .column(
                        "indnullsnotdistinct bool",
                        index -> index.uniqueness() == Index.Uniqueness.NULLS_NOT_DISTINCT)
                .lookup(
                        "indisprimary bool",
                        (view, index) ->
                                view.catalog()
                                        .table(index.table())
                                        .primaryKey()
                                        .filter(key -> key.oid() == index.oid())
                                        .isPresent())
                .column("indisexclusion bool", Index::isExclusion)
                .column("indimmediate bool", index -> !index.deferral().isDeferrable())
                .lookup(
                        "indisclustered bool",
                        (view, index) ->
                                view.catalog().table(index.table()).tuning().clustersOn(index))
                .column("indisvalid bool", index -> !index.incomplete())
                .constant("indcheckxmin bool", false)
                // Bloom filters and projections are built in the background. Dumps leave out what
                // is not ready.
                .column("indisready bool", index -> index.kind().isStandard())
                .constant("indislive bool", true)
                .lookup(
                        "indisreplident bool",
                        (view, index) ->
                                view.catalog().table(index.table()).tuning().identifiesBy(index))
                .column("indkey int2vector", KeyCatalogs::columnNumbers)
                .column(
                        "indcollation oidvector",
                        index ->
                                RelationCatalogs.vector(
                                        SqlType.OID, index.keys().stream().map(_ -> 0)))
                .column("indclass oidvector", KeyCatalogs::operatorClasses)
                .column(
                        "indoption int2vector",
                        index ->
                                RelationCatalogs.vector(
                                        SqlType.INT2,
                                        index.keys().stream().map(KeyCatalogs::orderFlags)))
                .lookup("indexprs text", KeyCatalogs::keyExpressions)
                .lookup("indpred text", KeyCatalogs::predicateOf);
    }

    private static SqlArray operatorClasses(Index index) {
        return RelationCatalogs.vector(
                SqlType.OID,
                index.keys().stream().map(key -> OperatorClassCatalog.oidOf(index, key)));
    }

    private static Optional<String> keyExpressions(SessionView view, Index index) {
        return index.keys().stream()
                .filter(key -> key.columnId() == null)
                .map(key -> new Definitions(view).expression(index.table(), key.expression()))
                .reduce((left, right) -> left + ", " + right);
    }

    private static SqlArray columnNumbers(Index index) {
        return RelationCatalogs.vector(
                SqlType.INT2,
                Stream.concat(
                        index.keys().stream()
                                .map(key -> Objects.requireNonNullElse(key.columnId(), 0)),
                        index.columns().stream()));
    }

    private static Optional<String> predicateOf(SessionView view, Index index) {
        return Optional.ofNullable(index.predicate())
                .map(predicate -> new Definitions(view).expression(index.table(), predicate));
    }

    private static int orderFlags(Index.Key key) {
        return (key.descending() ? 1 : 0) | (key.nullsFirst() ? 2 : 0);
    }

    private static SystemRelation<?> constraints() {
        return SystemRelation.of(
                        "pg_constraint",
                        RelationCatalogs.PG_CONSTRAINT,
                        view -> CatalogObjects.of(view).rules())
                .column("oid oid", CatalogObjects.Rule::oid)
                .column("conname name", CatalogObjects.Rule::name)
                .column("connamespace oid", rule -> rule.table().schema())
                .column("contype char", CatalogObjects.Rule::kind)
                .column("condeferrable bool", rule -> deferralOf(rule).isDeferrable())
                .column("condeferred bool", rule -> deferralOf(rule) == Deferral.INITIALLY_DEFERRED)
                .constant("conenforced bool", true)
                .column(
                        "convalidated bool",
                        rule -> rule.stored() == null || rule.stored().validated())
                .column("conrelid oid", rule -> rule.table().oid())
                .constant("contypid oid", 0)
                .column("conindid oid", KeyCatalogs::indexOf)
                .lookup(
                        "conparentid oid",
                        (view, rule) ->
                                CatalogObjects.of(view)
                                        .parentOf(rule)
                                        .filter(_ -> rule.kind() != 'c')
                                        .map(Constraint::oid)
                                        .orElse(0L))
                .column(
                        "confrelid oid",
                        rule -> rule.foreignKey().map(Constraint.ForeignKey::parent).orElse(0L))
                .column(
                        "confupdtype char",
                        rule -> rule.foreignKey().map(key -> code(key.onUpdate())).orElse(' '))
                .column(
                        "confdeltype char",
                        rule -> rule.foreignKey().map(key -> code(key.onDelete())).orElse(' '))
                .column(
                        "confmatchtype char",
                        rule ->
                                rule.foreignKey()
                                        .map(key -> key.matchFull() ? 'f' : 's')
                                        .orElse(' '))
                .lookup("conislocal bool", (view, rule) -> CatalogObjects.of(view).isLocal(rule))
                .lookup(
                        "coninhcount int2",
                        (view, rule) -> CatalogObjects.of(view).isInherited(rule) ? 1 : 0)
                .lookup("connoinherit bool", KeyCatalogs::staysWithItsTable)
                .constant("conperiod bool", false)
                .column("conkey int2[]", CatalogObjects.Rule::columnIds)
                .column(
                        "confkey int2[]",
                        rule -> rule.foreignKey().map(Constraint.ForeignKey::parentColumns))
                .nulls("conpfeqop oid[], conppeqop oid[], conffeqop oid[]")
                .column(
                        "confdelsetcols int2[]",
                        rule ->
                                rule.foreignKey()
                                        .map(Constraint.ForeignKey::resetOnDelete)
                                        .filter(ids -> !ids.isEmpty()))
                .nulls("conexclop oid[]")
                .lookup("conbin text", KeyCatalogs::checkText)
                .plus(view -> CatalogObjects.of(view).domainRules(), KeyCatalogs::ofDomains)
                .plus(TriggerCatalogs::constraints, TriggerCatalogs::asConstraints);
    }

    private static boolean staysWithItsTable(SessionView view, CatalogObjects.Rule rule) {
        boolean alone =
                rule.stored() instanceof Constraint.Key
                        || (rule.kind() == 'f' && rule.table().partitioning() == null);
        return alone && !CatalogObjects.of(view).isInherited(rule);
    }

    static Deferral deferralOf(CatalogObjects.Rule rule) {
        return rule.stored() == null
                ? Deferral.NOT_DEFERRABLE
                : rule.table().deferralOf(rule.stored());
    }

    private static long indexOf(CatalogObjects.Rule rule) {
        return rule.stored() instanceof Constraint.Key key
                ? key.index()
                : rule.foreignKey().map(Constraint.ForeignKey::parentIndex).orElse(0L);
    }

    private static @Nullable String checkText(SessionView view, CatalogObjects.Rule rule) {
        return rule.stored() instanceof Constraint.Check check
                ? new Definitions(view).expression(rule.table().oid(), check.condition())
                : null;
    }

    private static SystemRelation<CatalogObjects.DomainRule> ofDomains(
            SystemRelation<CatalogObjects.DomainRule> rows) {
        return rows.column("oid oid", row -> row.rule().oid())
                .column("conname name", row -> row.rule().name())
                .column("connamespace oid", row -> row.domain().schema())
                .column("contype char", row -> row.rule().condition() == null ? 'n' : 'c')
                .constant(
                        "condeferrable bool, condeferred bool, connoinherit bool, conperiod bool",
                        false)
                .constant("conenforced bool, conislocal bool", true)
                .column("convalidated bool", row -> row.rule().validated())
                .column("contypid oid", row -> row.domain().oid())
                .constant(
                        "conrelid oid, conindid oid, conparentid oid, confrelid oid, coninhcount int2",
                        0)
                .constant("confupdtype char, confdeltype char, confmatchtype char", ' ')
                .lookup(
                        "conbin text",
                        (view, row) -> new Definitions(view).condition(row.rule(), false));
    }

    private static char code(Constraint.Action action) {
        return switch (action) {
            case NO_ACTION -> 'a';
            case RESTRICT -> 'r';
            case CASCADE -> 'c';
            case SET_NULL -> 'n';
            case SET_DEFAULT -> 'd';
        };
    }

    private static SystemRelation<?> indexesView() {
        return SystemRelation.of(
                        "pg_indexes", 12_003, view -> CatalogObjects.of(view).stored(Index.class))
                .lookup("schemaname name", RelationCatalogs::schemaName)
                .lookup(
                        "tablename name",
                        (view, index) -> view.catalog().table(index.table()).name())
                .column("indexname name", Index::name)
                .nulls("tablespace name")
                .lookup(
                        "indexdef text",
                        (view, index) -> new Definitions(view).index(index, false));
    }
}
