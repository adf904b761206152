package io.coppice.coordinator.system.function;

import io.coppice.coordinator.system.view.ActivityViews;
import io.coppice.coordinator.system.view.DescriptionFunctions;
import io.coppice.coordinator.system.view.StandardColumns;
import io.coppice.coordinator.system.view.Updatability;
import io.coppice.engine.function.FunctionLibrary;
import java.util.List;

/// The functions that only a coordinator has.
public final class SystemLibrary implements FunctionLibrary {
    @Override
    public List<Class<?>> classes() {
        return List.of(
                ActivityViews.class,
                AdviceFunctions.class,
                AdvisoryLockFunctions.class,
                CatalogFunctions.class,
                DescriptionFunctions.class,
                DistributionFunctions.class,
                ClusterFunctions.class,
                CursorFunctions.class,
                InputFunctions.class,
                NameFunctions.class,
                NotificationFunctions.class,
                PartitionFunctions.class,
                PrivilegeFunctions.class,
                RoutineFunctions.class,
                SequenceFunctions.class,
                SessionFunctions.class,
                StandardColumns.class,
                TrigramSettings.class,
                Updatability.class);
    }
}
