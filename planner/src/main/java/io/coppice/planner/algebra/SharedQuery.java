package io.coppice.planner.algebra;

import org.apache.calcite.rel.RelNode;

/// A query that runs once however often it is read. The optimizer replaces its body in place.
public final class SharedQuery {
    private final String name;
    private final boolean kept;
    private RelNode body;

    /// A query that is `kept` stays apart even if it is read only once.
    public SharedQuery(String name, RelNode body, boolean kept) {
        this.name = name;
        this.body = body;
        this.kept = kept;
    }

    public boolean isKept() {
        return kept;
    }

    public String name() {
        return name;
    }

    public RelNode body() {
        return body;
    }

    public void replaceBody(RelNode equivalent) {
        body = equivalent;
    }

    public SharedRel read() {
        return new SharedRel(this);
    }
}
