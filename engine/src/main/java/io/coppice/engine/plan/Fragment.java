package io.coppice.engine.plan;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A part of a plan that runs as one task on each of its shards, or as one on the coordinator.
public record Fragment(
        int id, PlanNode root, Site site, Routing routing, @JsonIgnore FragmentOutline outline) {
    /// @param outline is always made anew
    public Fragment(
            int id, PlanNode root, Site site, Routing routing, @Nullable FragmentOutline outline) {
        this.id = id;
        this.root = root;
        this.site = site;
        this.routing = routing;
        this.outline = new FragmentOutline(root);
    }

    public Fragment(int id, PlanNode root, Site site, Routing routing) {
        this(id, root, site, routing, null);
    }

    /// See [PlanNode#preorder].
    public List<PlanNode> nodes() {
        return outline.nodes();
    }

    public boolean writes() {
        return outline.writes();
    }
}
