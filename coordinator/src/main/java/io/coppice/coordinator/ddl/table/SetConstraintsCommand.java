package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Utility;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// SET CONSTRAINTS.
public record SetConstraintsCommand(DdlContext context) {
    /// Returns the command tag.
    public String run(Utility.SetConstraints statement) {
        Set<Long> oids = new HashSet<>();
        statement.names().forEach(name -> addNamed(name, statement.deferred(), oids));
        context.scope()
                .setConstraints(statement.names().isEmpty() ? null : oids, statement.deferred());
        return "SET CONSTRAINTS";
    }

    /// A name stands for every constraint that has it, in the first schema where one does.
    private void addNamed(QualifiedName name, boolean deferred, Set<Long> oids) {
        List<Table> owners =
                schemasFor(name).stream()
                        .map(schema -> ownersIn(schema, name.name()))
                        .filter(tables -> !tables.isEmpty())
                        .findFirst()
                        .orElseThrow(() -> noSuchConstraint(name));
        for (Table owner : owners) {
            Constraint constraint = ObjectLookup.constraint(owner, name.name());
            if (deferred && !owner.deferralOf(constraint).isDeferrable()) {
                throw SqlError.of(
                        SqlState.WRONG_OBJECT_TYPE,
                        "constraint \"%s\" is not deferrable",
                        name.name());
            }
            context.catalog()
                    .withCopies(owner, constraint)
                    .values()
                    .forEach(each -> oids.add(each.oid()));
        }
    }

    private static SqlError noSuchConstraint(QualifiedName name) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT, "constraint \"%s\" does not exist", name.name());
    }

    private List<Schema> schemasFor(QualifiedName name) {
        if (name.schema() == null) {
            return new NameResolver(context.planning()).schemas(name);
        }
        Schema schema = new ObjectLookup(context).schema(name.schema());
        if (!schema.isTemporary()) {
            context.rights().require(schema.oid(), Privilege.USAGE);
        }
        return List.of(schema);
    }

    private List<Table> ownersIn(Schema schema, String name) {
        return Lists.filter(
                Lists.only(context.catalog().entriesIn(schema.oid()), Table.class),
                table -> table.findConstraint(name).isPresent());
    }
}
