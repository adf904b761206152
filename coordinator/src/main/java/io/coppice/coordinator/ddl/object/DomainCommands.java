package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.UniqueNames;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.storage.DomainRowChecks;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.DomainAction;
import io.coppice.sql.ast.Expression;
import java.util.List;
import java.util.Optional;

/// CREATE DOMAIN and ALTER DOMAIN.
public record DomainCommands(DdlContext context) {
    public void create(Ddl.CreateDomain statement) {
        Schema schema = new NewNames(context).schemaForNew(statement.name(), false);
        String name = statement.name().name();
        new NewNames(context).claimType(schema.oid(), name);
        SqlType parent = new NameResolver(context.planning()).typeOrPolymorphic(statement.type());
        if (DeclaredTypes.isPseudo(parent)) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "\"%s\" is not a valid base type for a domain",
                    parent.displayName());
        }
        DeclaredTypes.requireCollation(parent, statement.collation(), statement.name().position());
        new DeclaredTypes(context).lock(parent);
        StoredExpression inherited =
                context.catalog().find(parent.oid()).orElse(null) instanceof Domain above
                        ? above.defaultValue()
                        : null;
        StoredExpression value =
                statement.defaultValue() == null
                        ? inherited
                        : bindDefault(statement.defaultValue(), parent);
        long oid = context.editor().newOid();
        Domain domain =
                new Domain(
                        oid,
                        schema.oid(),
                        name,
                        Math.toIntExact(context.editor().newOid()),
                        parent,
                        value,
                        List.of());
        for (DomainAction.Add constraint : statement.constraints()) {
            domain =
                    domain.withConstraints(
                            Lists.append(domain.constraints(), bind(domain, constraint)));
        }
        context.editor().put(domain);
        context.requireLasting(domain);
        new OwnerCommands(context).adopt(domain);
    }

    private StoredExpression bindDefault(Expression value, SqlType parent) {
        return new StoredExpressions(context).bind(value, null, parent, "DEFAULT expressions");
    }

    private Domain.Rule bind(Domain domain, DomainAction.Add constraint) {
        Expression written = constraint.condition();
        String name =
                constraint.name() != null
                        ? constraint.name()
                        : inventName(domain, written == null ? "_not_null" : "_check");
        requireFree(domain, name);
        return new Domain.Rule(
                context.editor().newOid(),
                name,
                written == null ? null : bindCondition(domain, written),
                !constraint.notValid());
    }

    private StoredExpression bindCondition(Domain domain, Expression written) {
        Table value =
                Table.empty(0, domain.schema(), "", 0, 0)
                        .edited(draft -> draft.add(domain.value()));
        StoredExpression condition =
                new StoredExpressions(context)
                        .bind(written, value, SqlType.BOOL, "check constraints");
        if (RoutineCalls.isCalledIn(condition.bound())) {
            throw SqlError.unsupported(
                            "a function in a domain's constraint that needs the coordinator")
                    .hint(
                            "It must be IMMUTABLE, and its body have no table, join, notice or recursion.");
        }
        if (condition.bound().contains(DomainCommands::needsSession)) {
            throw SqlError.unsupported(
                    "a domain's constraint that is volatile or reads the catalog");
        }
        List<Long> cyclic =
                Lists.append(
                        Lists.map(new TypeDependents(context).of(domain.oid()), Entry::oid),
                        domain.oid());
        if (condition
                .bound()
                .contains(
                        part -> Lists.any(cyclic, oid -> TypeDependents.holds(part.type(), oid)))) {
            throw SqlError.unsupported("a domain's constraint that uses the domain");
        }
        return condition;
    }

    private static boolean needsSession(Expr part) {
        FunctionDefinition function =
                part instanceof Expr.Call call ? Functions.bySignature(call.signature()) : null;
        return function != null
                && (function.coordinatorOnly() || function.volatility() == Volatility.VOLATILE);
    }

    private static String inventName(Domain domain, String suffix) {
        for (int number = 0; ; number++) {
            String name = UniqueNames.fitting(domain.name(), suffix + (number == 0 ? "" : number));
            if (domain.findConstraint(name).isEmpty()) {
                return name;
            }
        }
    }

    private static void requireFree(Domain domain, String name) {
        if (domain.findConstraint(name).isPresent()) {
            throw SqlError.of(
                    SqlState.DUPLICATE_OBJECT,
                    "constraint \"%s\" for domain \"%s\" already exists",
                    name,
                    domain.name());
        }
    }

    public void alter(Ddl.AlterDomain statement) {
        Domain old = new ObjectLookup(context).domain(statement.name());
        context.lock(old.oid(), TableLock.ACCESS_EXCLUSIVE);
        List<TypeDependents.Holder> holders = new TypeDependents(context).holders(old.oid());
        // A writer that waits here plans again, and so learns of the change.
        holders.forEach(holder -> context.lock(holder.table().oid(), TableLock.SHARE));
        Domain next =
                switch (statement.action()) {
                    case DomainAction.Default(var value) ->
                            old.withDefault(
                                    value == null ? null : bindDefault(value, old.parent()));
                    case DomainAction.Add add -> add(old, add);
                    case DomainAction.DropNotNull _ ->
                            old.notNull().map(rule -> without(old, rule)).orElse(old);
                    case DomainAction.Drop drop -> drop(old, drop);
                    case DomainAction.Rename(var name, var newName) -> rename(old, name, newName);
                    case DomainAction.Validate(var name) -> validate(old, name);
                };
        context.editor().put(next);
        context.requireLasting(next);
        new TypeDependents(context).refresh(next.oid());
        for (TypeDependents.Holder holder : holders) {
            Table table = context.table(holder.table().oid());
            table.constraints(Constraint.ForeignKey.class)
                    .forEach(key -> new DomainRowChecks(context).requireSafeActions(table, key));
        }
    }

    private Domain add(Domain domain, DomainAction.Add constraint) {
        if (constraint.condition() == null && domain.notNull().isPresent()) {
            return domain;
        }
        Domain.Rule rule = bind(domain, constraint);
        if (rule.validated()) {
            new DomainRowChecks(context).verify(domain, rule);
        }
        return domain.withConstraints(Lists.append(domain.constraints(), rule));
    }

    private Domain drop(Domain domain, DomainAction.Drop action) {
        Optional<Domain.Rule> rule = domain.findConstraint(action.name());
        if (rule.isEmpty()) {
            context.failOrSkip(action.ifExists(), ObjectLookup.noConstraint(domain, action.name()));
        }
        return rule.map(found -> without(domain, found)).orElse(domain);
    }

    private Domain without(Domain domain, Domain.Rule rule) {
        context.editor().drop(rule.oid());
        return domain.withConstraints(Lists.except(domain.constraints(), List.of(rule)));
    }

    private static Domain rename(Domain domain, String name, String newName) {
        Domain.Rule rule = ObjectLookup.constraint(domain, name);
        requireFree(domain, newName);
        return replacing(
                domain, new Domain.Rule(rule.oid(), newName, rule.condition(), rule.validated()));
    }

    private Domain validate(Domain domain, String name) {
        Domain.Rule rule = ObjectLookup.constraint(domain, name);
        if (rule.condition() == null) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "constraint \"%s\" of domain \"%s\" is not a check constraint",
                    name,
                    domain.name());
        }
        new DomainRowChecks(context).verify(domain, rule);
        return replacing(domain, new Domain.Rule(rule.oid(), name, rule.condition(), true));
    }

    private static Domain replacing(Domain domain, Domain.Rule rule) {
        return domain.withConstraints(
                Lists.map(domain.constraints(), old -> old.oid() == rule.oid() ? rule : old));
    }
}
