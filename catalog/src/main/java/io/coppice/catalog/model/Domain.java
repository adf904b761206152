package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeIdentity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A domain. Its default and its constraints are only here, and not in the columns that have its type.
///
/// @param parent the type that it was declared over
/// @param defaultValue of the parent's type
@Stored(tag = "Domain", fields = "oid schema name arrayOid parent defaultValue constraints")
public record Domain(
        long oid,
        long schema,
        String name,
        int arrayOid,
        SqlType parent,
        @Nullable StoredExpression defaultValue,
        List<Rule> constraints)
        implements Entry, NamedType {
    /// A constraint.
    ///
    /// @param condition over [#value]; null for NOT NULL
    @Stored(fields = "oid name condition validated")
    public record Rule(
            long oid, String name, @Nullable StoredExpression condition, boolean validated) {}

    @Override
    public DomainType sqlType() {
        return new DomainType(new TypeIdentity(Math.toIntExact(oid), arrayOid, name), parent);
    }

    /// What its conditions call VALUE.
    public Column value() {
        return Column.of(0, "value", parent);
    }

    public Optional<Rule> notNull() {
        return constraints.stream().filter(rule -> rule.condition() == null).findFirst();
    }

    public Optional<Rule> findConstraint(String constraintName) {
        return constraints.stream().filter(rule -> rule.name().equals(constraintName)).findFirst();
    }

    public Rule constraint(long constraintOid) {
        return constraints.stream()
                .filter(rule -> rule.oid() == constraintOid)
                .findFirst()
                .orElseThrow();
    }

    public Domain withConstraints(List<Rule> others) {
        return new Domain(oid, schema, name, arrayOid, parent, defaultValue, List.copyOf(others));
    }

    public Domain withDefault(@Nullable StoredExpression value) {
        return new Domain(oid, schema, name, arrayOid, parent, value, constraints);
    }

    public Domain moved(long otherSchema, String otherName) {
        return new Domain(oid, otherSchema, otherName, arrayOid, parent, defaultValue, constraints);
    }

    /// Its default and its conditions.
    public List<StoredExpression> expressions() {
        return Stream.concat(
                        Stream.ofNullable(defaultValue),
                        constraints.stream().flatMap(rule -> Stream.ofNullable(rule.condition())))
                .toList();
    }
}
