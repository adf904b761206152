package io.coppice.planner.algebra;

import io.coppice.engine.types.SqlType;
import java.util.List;

/// One reading of a [SharedQuery].
public final class SharedRel extends CoppiceRel {
    public final SharedQuery query;

    SharedRel(SharedQuery query) {
        super(query.body().getCluster(), List.of());
        this.query = query;
    }

    @Override
    List<SqlType> types() {
        return Rels.types(query.body());
    }

    @Override
    List<?> terms() {
        return List.of(query);
    }
}
