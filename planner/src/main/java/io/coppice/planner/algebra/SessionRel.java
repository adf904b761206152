package io.coppice.planner.algebra;

import io.coppice.engine.types.SqlType;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;

/// Rows that the session supplies: a system view, or the data of a COPY.
public final class SessionRel extends CoppiceRel {
    public final String source;
    private final List<SqlType> types;

    public SessionRel(RelOptCluster cluster, String source, List<SqlType> types) {
        super(cluster, List.of());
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
