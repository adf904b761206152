package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.Bytes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// A table's policies, and whom they bind.
///
/// @param forced whether they bind its owner too
/// @param policies in the order of their names, which is that of checking
@Stored(fields = "enabled forced policies")
public record RowSecurity(boolean enabled, boolean forced, List<Policy> policies) {
    public static final RowSecurity NONE = new RowSecurity(false, false, List.of());

    public Optional<Policy> find(String name) {
        return policies.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    public Policy policy(long oid) {
        return Lists.filter(policies, each -> each.oid() == oid).getFirst();
    }

    /// Adds a policy, or replaces the one that has its oid.
    public RowSecurity with(Policy policy) {
        List<Policy> all = Lists.append(without(policy.oid()).policies, policy);
        return new RowSecurity(
                enabled,
                forced,
                all.stream().sorted(Comparator.comparing(each -> Bytes.of(each.name()))).toList());
    }

    public RowSecurity without(long oid) {
        return new RowSecurity(enabled, forced, Lists.filter(policies, each -> each.oid() != oid));
    }

    /// The roles that it names, which cannot be dropped while it does.
    Stream<Long> roles() {
        return policies.stream()
                .flatMap(each -> each.roles().stream())
                .filter(role -> role != Role.PUBLIC);
    }

    RowSecurity map(UnaryOperator<Term> terms) {
        return new RowSecurity(enabled, forced, Lists.map(policies, each -> each.map(terms)));
    }
}
