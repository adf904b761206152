package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluator;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.DomainRules;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.VectorBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Converts a value to a type that is a domain or has domains in it, which is to check it. The second argument is
/// a serialized [DomainRules.All], so that a datanode needs no catalog.
public final class DomainConstraints {
    private final Map<Integer, DomainRules> rules = new HashMap<>();
    private final Map<Integer, List<Evaluator>> conditions = new HashMap<>();

    public DomainConstraints(DomainRules.All all, Environment environment) {
        Bindings bindings = new Bindings(environment, List.of());
        for (DomainRules domain : all.domains()) {
            rules.put(domain.oid(), domain);
            conditions.put(
                    domain.oid(),
                    Lists.map(
                            domain.checks(),
                            check -> Evaluators.compile(check.condition(), bindings)));
        }
    }

    @SqlFunction(value = "to_domain(any, bytea) any", strict = false, internal = true)
    public static @Nullable Object convert(
            CallSite site, @Nullable Object value, Bytes serialized) {
        DomainConstraints constraints =
                site.memo(
                        1,
                        serialized,
                        bytes ->
                                new DomainConstraints(
                                        Serial.read(bytes.toArray(), DomainRules.All.class),
                                        site.environment()));
        constraints.check(site.resultType(), value);
        return value;
    }

    /// For constraints that read the clock or a setting.
    @SqlFunction(
            value = "stable_to_domain(any, bytea) any",
            strict = false,
            volatility = Volatility.STABLE,
            internal = true)
    public static @Nullable Object convertNow(
            CallSite site, @Nullable Object value, Bytes serialized) {
        return convert(site, value, serialized);
    }

    /// Fails if the value, or a part of it, breaks a constraint of its domain.
    public void check(SqlType type, @Nullable Object value) {
        if (value instanceof SqlArray array) {
            for (Object element : array.elements()) {
                check(type.elementType(), element);
            }
        } else if (value instanceof SqlRow row && type.base() instanceof CompositeType composite) {
            for (int i = 0; i < row.values().size(); i++) {
                check(composite.parts().get(i), row.values().get(i));
            }
        }
        if (type instanceof DomainType domain) {
            checkOwnRules(domain, value);
        }
    }

    private void checkOwnRules(DomainType type, @Nullable Object value) {
        DomainRules domain = requireNonNull(rules.get(type.oid()));
        if (value == null && domain.notNull()) {
            throw blame(
                    type,
                    domain,
                    SqlError.of(
                            SqlState.NOT_NULL_VIOLATION,
                            "domain %s does not allow null values",
                            domain.name()));
        }
        for (int i = 0; i < domain.checks().size(); i++) {
            Batch row = new Batch(1, VectorBuilder.repeat(type.base(), value, 1));
            if (Boolean.FALSE.equals(
                    requireNonNull(conditions.get(type.oid())).get(i).evaluate(row).get(0))) {
                String name = domain.checks().get(i).name();
                SqlError error =
                        SqlError.of(
                                SqlState.CHECK_VIOLATION,
                                "value for domain %s violates check constraint \"%s\"",
                                domain.name(),
                                name);
                throw blame(type, domain, error).with(SqlError.Field.CONSTRAINT, name);
            }
        }
    }

    private static SqlError blame(DomainType type, DomainRules domain, SqlError error) {
        return error.with(SqlError.Field.SCHEMA, domain.schema())
                .with(SqlError.Field.DATA_TYPE, type.internalName());
    }
}
