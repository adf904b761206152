package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.catalog.print.Naming;
import io.coppice.coordinator.advice.Advice;
import io.coppice.coordinator.advice.Advisor;
import io.coppice.coordinator.advice.Evidence;
import io.coppice.coordinator.advice.Workload;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TypeKind;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/// `coppice.advise_distribution`.
public final class AdviceFunctions {
    private static final String RESULT =
            " setof (table_name text, placement text, distribution_column text, reason text, statement text)";

    private AdviceFunctions() {}

    @SqlFunction(
            value = "advise_distribution()" + RESULT,
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Iterator<@Nullable Object[]> advise(CallSite site) {
        return rows(SessionView.of(site), null);
    }

    @SqlFunction(
            value = "advise_distribution(tenant_column text)" + RESULT,
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Iterator<@Nullable Object[]> adviseAround(CallSite site, String tenant) {
        return rows(SessionView.of(site), tenant);
    }

    private static Iterator<@Nullable Object[]> rows(SessionView view, @Nullable String tenant) {
        List<Advice> all = Advisor.advise(new SessionEvidence(view), tenant);
        return all.stream().map(advice -> row(view, advice)).iterator();
    }

    private static @Nullable Object[] row(SessionView view, Advice advice) {
        Column column = advice.column();
        String statement = advice.statement(Naming.exact(view.catalog()).qualified(advice.table()));
        return new @Nullable Object[] {
            Bytes.of(view.names().nameOf(TypeKind.REGCLASS, advice.table().oid())),
            Bytes.of(advice.placement().toString()),
            column == null ? null : Bytes.of(column.name()),
            Bytes.of(advice.reason()),
            statement == null ? null : Bytes.of(statement)
        };
    }

    private static final class SessionEvidence implements Evidence {
        private final SessionView view;
        private final Catalog catalog;
        private final List<Table> tables;
        private final Workload workload = new Workload();
        private final Map<Long, TableStatistics> statistics = new HashMap<>();
        private final Map<Long, List<Reference>> references = new HashMap<>();

        SessionEvidence(SessionView view) {
            this.view = view;
            catalog = view.catalog();
            tables =
                    CatalogObjects.of(view)
                            .tables()
                            .filter(
                                    table ->
                                            table.parent() == null
                                                    && !table.isMaterializedView()
                                                    && !catalog.isTemporary(table.oid()))
                            .toList();
            for (var totals : view.statistics().statements()) {
                if (totals.key().database() == view.planning().database()) {
                    workload.add(totals.key().text(() -> "'0'"), totals.timing().calls());
                }
            }
        }

        @Override
        public Catalog catalog() {
            return catalog;
        }

        @Override
        public List<Table> tables() {
            return tables;
        }

        @Override
        public Workload workload() {
            return workload;
        }

        @Override
        public List<Reference> references(Table table) {
            return references.computeIfAbsent(table.oid(), _ -> Evidence.super.references(table));
        }

        @Override
        public TableStatistics statistics(Table table) {
            return statistics.computeIfAbsent(
                    table.oid(),
                    _ ->
                            isReadable(table)
                                    ? view.cluster().statistics().of(table)
                                    : TableStatistics.EMPTY);
        }

        @Override
        public OptionalDouble largestShare(Table table, Column column) {
            return isReadable(table)
                    ? view.nest(inner -> inner.ddl().largestShare(table, column))
                    : OptionalDouble.empty();
        }

        private boolean isReadable(Table table) {
            return view.rights().holds(table.oid(), Privilege.SELECT)
                    && !view.rights().isBoundByPolicies(table);
        }
    }
}
