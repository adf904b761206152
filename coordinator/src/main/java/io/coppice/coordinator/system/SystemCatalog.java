package io.coppice.coordinator.system;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Role;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.bind.SystemRelations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
                            ServerCatalogs.all(),
                            RoleCatalogs.all(),
                            ActivityViews.all(),
                            EmptyCatalogs.all(),
                            InformationSchema.all(),
                            StandardColumns.all(),
                            StatisticsViews.all(),
                            CoppiceViews.all())
                    .flatMap(List::stream)
                    .collect(
                            Collectors.toMap(
                                    relation ->
                                            source(relation.schema().sqlName(), relation.name()),
                                    relation -> relation,
                                    (first, _) -> first,
                                    LinkedHashMap::new));

    private SystemCatalog() {}

    public static Optional<SystemRelations.Definition> find(String schema, String name) {
        String source = source(schema, name);
        return Optional.ofNullable(BY_SOURCE.get(source))
                .map(
                        relation ->
                                new SystemRelations.Definition(
                                        source, relation.oid(), relation.columns()));
    }

    public static void read(String source, SessionView view, BatchSink sink) {
        Batch rows = requireNonNull(BY_SOURCE.get(source)).read(view);
        new BatchBuffer().emit(rows, null, rows.size(), sink);
    }

    static Stream<SystemRelation<?>> relations() {
        return BY_SOURCE.values().stream();
    }

    private static String source(String schema, String name) {
        return schema + "." + name;
    }
}
