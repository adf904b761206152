package io.coppice.coordinator.system.describe;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Role;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Owners and grants as PostgreSQL's catalogs show them.
public record AccessText(Catalog catalog) {
    public static AccessText of(NameScope view) {
        return new AccessText(view.catalog());
    }

    public long owner(long object) {
        return catalog.access(object).owner();
    }

    public String ownerName(long object) {
        return roleName(owner(object));
    }

    public String roleName(long role) {
        return catalog.findRole(role).map(Role::name).orElse("unknown (OID=" + role + ")");
    }

    /// Null while the object has only its initial grants.
    public @Nullable List<String> acl(long object) {
        Access access = catalog.access(object);
        return access.subject() != object || access.grants() == null
                ? null
                : items(access.grants());
    }

    public @Nullable List<String> acl(long relation, int columnId) {
        Access access = catalog.access(relation);
        return access.subject() != relation || access.onColumn(columnId).isEmpty()
                ? null
                : items(access.onColumn(columnId));
    }

    /// `grantee=letters/grantor`, for each pair of them.
    public List<String> items(List<Access.Grant> grants) {
        Map<List<Long>, List<Access.Grant>> byPair =
                grants.stream()
                        .collect(
                                Collectors.groupingBy(
                                        grant -> List.of(grant.grantee(), grant.grantor()),
                                        LinkedHashMap::new,
                                        Collectors.toList()));
        return byPair.values().stream().map(this::item).toList();
    }

    private String item(List<Access.Grant> same) {
        String letters =
                same.stream()
                        .sorted(Comparator.comparing(Access.Grant::privilege))
                        .map(grant -> grant.privilege().letter() + (grant.grantable() ? "*" : ""))
                        .collect(Collectors.joining());
        return quoted(same.getFirst().grantee())
                + "="
                + letters
                + "/"
                + quoted(same.getFirst().grantor());
    }

    private String quoted(long role) {
        String name = role == Role.PUBLIC ? "" : roleName(role);
        return name.matches("\\w*") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }
}
