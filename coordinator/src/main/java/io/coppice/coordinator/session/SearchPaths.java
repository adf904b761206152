package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Role;
import io.coppice.planner.access.RolePrivileges;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns a session's `search_path` into the schemas that a role can use. Any thread may call it.
final class SearchPaths {
    private record Resolved(Catalog catalog, Role role, List<String> written, List<String> path) {}

    private final Session session;

    /// Weak, or an idle session would keep an old catalog.
    private volatile WeakReference<@Nullable Resolved> last = new WeakReference<>(null);

    SearchPaths(Session session) {
        this.session = session;
    }

    @SuppressWarnings(
            "ReferenceEquality") // A catalog with a transaction's edits has no version of its own.
    List<String> of(Role role, Catalog catalog) {
        List<String> written = session.settings().searchPath();
        Resolved known = last.get();
        if (known == null
                || known.catalog() != catalog
                || known.role() != role
                || !known.written().equals(written)) {
            known = new Resolved(catalog, role, written, resolve(written, role, catalog));
            last = new WeakReference<>(known);
        }
        return known.path();
    }

    private List<String> resolve(List<String> schemas, Role role, Catalog catalog) {
        long database = session.database().oid();
        List<String> path = new ArrayList<>(List.of(session.transactions().temporarySchema()));
        RolePrivileges rights = new RolePrivileges(catalog, database, role);
        for (String written : schemas) {
            String name = written.equals("$user") ? role.name() : written;
            // Coppice's views must not hide the tables of the role that shares their schema's name.
            boolean usable =
                    catalog.findSchema(database, name)
                            .map(schema -> rights.holds(schema.oid(), Privilege.USAGE))
                            .orElse(!written.equals("$user"));
            if (usable) {
                path.add(name);
            }
        }
        return List.copyOf(path);
    }
}
