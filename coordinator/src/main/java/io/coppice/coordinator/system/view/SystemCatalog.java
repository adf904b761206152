package io.coppice.coordinator.system.view;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Role;
import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.bind.SystemRelations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// All the system relations, for the planner to find and for plans to read.
public final class SystemCatalog {
    /// The owner of all that is built in.
    static final long OWNER = Role.BOOTSTRAP;

    private static final Map<String, SystemRelation<?>> BY_SOURCE =
            Stream.of(
                            RelationCatalogs.all(),
                            KeyCatalogs.all(),
                            TypeCatalogs.all(),
                            RoutineCatalogs.all(),
                            RoutineUsage.all(),
                            TriggerCatalogs.all(),
                            PolicyCatalogs.all(),
                            ServerCatalogs.all(),
                            RoleCatalogs.all(),
                            List.of(SessionDefaults.relation(), RoleDependencies.relation()),
                            ExtensionCatalogs.all(),
                            ActivityViews.all(),
                            TextSearchCatalogs.all(),
                            EmptyCatalogs.all(),
                            InformationSchema.all(),
                            StandardColumns.all(),
                            StatisticsViews.all(),
                            CoppiceViews.all(),
                            StatementViews.all())
                    .flatMap(List::stream)
                    .collect(
                            Collectors.toMap(
                                    relation -> relation.definition().source(),
                                    relation -> relation,
                                    (first, _) -> first,
                                    LinkedHashMap::new));

    public static final SystemRelations RELATIONS =
            new SystemRelations(
                    BY_SOURCE.values().stream().map(SystemRelation::definition).toList());

    private SystemCatalog() {}

    public static void read(String source, SessionView view, BatchSink sink) {
        Batch rows = requireNonNull(BY_SOURCE.get(source)).read(view);
        new BatchBuffer().emit(rows, null, rows.size(), sink);
    }
}
