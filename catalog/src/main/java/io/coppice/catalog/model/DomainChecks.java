package io.coppice.catalog.model;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.DomainRules;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Makes the calls that check values against domains. A call carries the constraints that it needs,
/// since a datanode has no catalog.
public record DomainChecks(Catalog catalog) {
    private static final String IMMUTABLE = "to_domain(any,bytea)";
    private static final String STABLE = "stable_to_domain(any,bytea)";

    public static boolean isCheck(String signature) {
        return signature.equals(IMMUTABLE) || signature.equals(STABLE);
    }

    /// Gives `value` as a value of `type`, or fails. It must have that type already, but for the domains.
    public Expr.Call call(Expr value, SqlType type) {
        DomainRules.All rules = rulesOf(List.of(type));
        boolean immutable =
                rules.domains().stream()
                        .flatMap(domain -> domain.checks().stream())
                        .noneMatch(check -> check.condition().contains(DomainChecks::isMutable));
        Expr serialized = new Expr.Constant(SqlType.BYTEA, Bytes.of(Serial.write(rules)));
        return new Expr.Call(immutable ? IMMUTABLE : STABLE, List.of(value, serialized), type);
    }

    private static boolean isMutable(Expr part) {
        return part instanceof Expr.Call call
                && Functions.bySignature(call.signature()).volatility() != Volatility.IMMUTABLE;
    }

    /// Whether any value could fail the check.
    public boolean isConstrained(SqlType type) {
        return type.contains(
                part -> part instanceof DomainType && !domain(part).constraints().isEmpty());
    }

    public DomainRules.All rulesOf(List<SqlType> types) {
        Map<Integer, DomainRules> found = new LinkedHashMap<>();
        types.forEach(type -> collect(type, found));
        return new DomainRules.All(List.copyOf(found.values()));
    }

    private void collect(SqlType type, Map<Integer, DomainRules> found) {
        if (type instanceof DomainType && !found.containsKey(type.oid())) {
            found.put(type.oid(), rulesOf(domain(type)));
        }
        type.base().parts().forEach(part -> collect(part, found));
    }

    /// Checks are tried from the innermost domain outwards, and those of one domain by name.
    private DomainRules rulesOf(Domain domain) {
        DomainRules inherited =
                domain.parent() instanceof DomainType ? rulesOf(domain(domain.parent())) : null;
        List<DomainRules.Check> checks =
                new ArrayList<>(inherited == null ? List.of() : inherited.checks());
        for (Domain.Rule rule :
                domain.constraints().stream()
                        .sorted(Comparator.comparing(Domain.Rule::name))
                        .toList()) {
            if (rule.condition() != null) {
                checks.add(
                        new DomainRules.Check(
                                rule.name(), new Retyping(catalog).of(rule.condition().bound())));
            }
        }
        String schema = catalog.schema(domain.schema()).name();
        String prefix =
                schema.equals(Schema.PUBLIC) || catalog.isTemporary(domain.oid())
                        ? ""
                        : Keywords.quoteIfNeeded(schema) + ".";
        boolean notNull =
                domain.notNull().isPresent() || (inherited != null && inherited.notNull());
        return new DomainRules(
                Math.toIntExact(domain.oid()),
                schema,
                prefix + Keywords.quoteIfNeeded(domain.name()),
                notNull,
                checks);
    }

    /// A prepared statement may outlive the domain of a parameter.
    public Domain domain(SqlType type) {
        if (catalog.find(type.oid()).orElse(null) instanceof Domain domain) {
            return domain;
        }
        throw SqlError.of(SqlState.UNDEFINED_OBJECT, "type \"%s\" does not exist", type);
    }
}
