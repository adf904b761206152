package io.coppice.engine.plan;

import io.coppice.engine.stored.Stored;
import java.util.List;

/// What the values of one domain must meet, its parents' constraints included.
///
/// @param name as messages give it
/// @param checks in the order of testing; each reads the value as column 0
@Stored(fields = "oid schema name notNull checks")
public record DomainRules(
        int oid, String schema, String name, boolean notNull, List<Check> checks) {
    @Stored(fields = "name condition")
    public record Check(String name, Expr condition) {}

    /// The rules of all the domains that one type is made of.
    @Stored(fields = "domains")
    public record All(List<DomainRules> domains) {}
}
