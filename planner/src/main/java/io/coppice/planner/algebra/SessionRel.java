package io.coppice.planner.algebra;

import io.coppice.engine.types.SqlType;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;

/// Rows that the session supplies: a system view, the data of a COPY, or the result of an earlier stage.
public final class SessionRel extends CoppiceRel {
    public final String source;
    final boolean ofStage;
    private final List<SqlType> types;

    public SessionRel(RelOptCluster cluster, String source, List<SqlType> types) {
        this(cluster, source, types, false);
    }

    /// Its rows are there only once the stage has run, so they count as volatile: no init plan may read them.
    public static SessionRel ofStage(RelOptCluster cluster, String stage, List<SqlType> types) {
        return new SessionRel(cluster, stage, types, true);
    }

    private SessionRel(RelOptCluster cluster, String source, List<SqlType> types, boolean ofStage) {
        super(cluster, List.of());
        this.ofStage = ofStage;
        this.source = source;
        this.types = types;
    }

    @Override
    List<SqlType> types() {
        return types;
    }

    @Override
    List<?> terms() {
        return List.of(source, types);
    }
}
