package io.coppice.coordinator.session;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.procedural.HeldInserts;
import io.coppice.coordinator.procedural.ProceduralHost;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ProceduralStatement;
import io.coppice.planner.bind.SystemRelations;
import io.coppice.sql.ast.Plannable;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Fires an AFTER trigger for many rows, and then runs each of its INSERTs once for them all. If anything could tell the
/// difference, or fails, nothing is left done: the caller fires row by row, so an error comes from the row that has it.
record BatchedFirings(RoutineFrame frame) {
    /// Fewer are not worth the attempt.
    static final int MIN_ROWS = 4;

    /// No statement can name it.
    private static final SystemRelations.Definition ROWS =
            new SystemRelations.Definition("held", "", 0, List.of());

    /// Returns whether it has been done.
    boolean run(Consumer<HeldInserts> firings) {
        HeldInserts inserts = new HeldInserts();
        try {
            firings.accept(inserts);
            if (!areIndependent(inserts.all())) {
                return false;
            }
            if (inserts.all().size() > 1) {
                frame.caller()
                        .subtransaction(
                                inner -> inserts.all().forEach(each -> insert(each, inner)));
            } else {
                inserts.all().forEach(each -> insert(each, frame.caller()));
            }
            return true;
        } catch (HeldInserts.Abandoned _) {
            return false;
        } catch (SqlError error) {
            if (endsStatement(error.state())) {
                throw error;
            }
            return false;
        }
    }

    /// Whether it is no matter of the rows, so that a second try would only wait or fail again.
    private static boolean endsStatement(SqlState state) {
        return state.mayBeRetried()
                || state.code().matches("(08|40|53|57|58|XX).*")
                || state == SqlState.LOCK_NOT_AVAILABLE;
    }

    /// Several statements no longer take turns, which a shared sequence or a foreign key between them would show.
    private boolean areIndependent(List<HeldInserts.Held> inserts) {
        PlanningContext context = frame.planning();
        int drawing = 0;
        for (HeldInserts.Held each : inserts) {
            Plannable.Insert insert = (Plannable.Insert) each.statement().sql().statement();
            if (!(new NameResolver(context).relation(insert.target().name())
                    instanceof NameResolver.Stored(Table table))) {
                return false;
            }
            DistributedPlan plan = frame.plan(queryOf(each), context).plan();
            boolean refers =
                    Lists.any(
                            context.catalog().withPartitions(table),
                            part -> !part.constraints(Constraint.ForeignKey.class).isEmpty());
            if (!RowIndependence.ofSuppliedRows(plan)
                    || !RowIndependence.ofConstraints(plan, table, context.catalog())
                    || (refers && inserts.size() > 1)) {
                return false;
            }
            drawing += RowIndependence.draws(plan) ? 1 : 0;
        }
        return drawing <= 1;
    }

    private static ProceduralHost.Query queryOf(HeldInserts.Held held) {
        ProceduralStatement statement = held.statement().forEachRowOf(ROWS.source());
        return new ProceduralHost.Query(
                (planner, context) -> planner.planProcedural(statement, List.of(), context),
                Collections.<@Nullable Object>nCopies(statement.types().size(), null));
    }

    private void insert(HeldInserts.Held held, RoutineCaller caller) {
        TransientTables.Named rows =
                new TransientTables.Named(
                        ROWS,
                        sink -> {
                            List<@Nullable Object[]> all = held.rows();
                            boolean wanted = true;
                            for (int from = 0;
                                    wanted && from < all.size();
                                    from += Batch.TARGET_ROWS) {
                                wanted =
                                        sink.accept(
                                                Batch.ofRows(
                                                        held.statement().types(),
                                                        all.subList(
                                                                from,
                                                                Math.min(
                                                                        all.size(),
                                                                        from
                                                                                + Batch
                                                                                        .TARGET_ROWS))));
                            }
                        });
        RoutineCaller.Statement outer = (RoutineCaller.Statement) caller;
        RoutineCaller seeing =
                new RoutineCaller.Statement(
                        frame.session(),
                        outer.outer(),
                        outer.identity(),
                        outer.isVolatile(),
                        new TransientTables(List.of(rows)));
        new RoutineFrame(frame.session(), seeing).run(queryOf(held), _ -> _ -> true);
    }
}
