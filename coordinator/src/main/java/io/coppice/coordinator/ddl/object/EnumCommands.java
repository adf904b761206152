package io.coppice.coordinator.ddl.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Retyping;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.UserType;
import io.coppice.catalog.model.View;
import io.coppice.catalog.print.Literals;
import io.coppice.catalog.print.Naming;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.EnumType;
import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Enum types. Rows hold the text of a label and indexes its rank, so a new label touches neither.
public record EnumCommands(DdlContext context) {
    private static final int MAX_LABEL_BYTES = 63;

    public void create(Ddl.CreateEnum statement) {
        Schema schema = new NewNames(context).schemaForNew(statement.name(), false);
        claim(schema.oid(), statement.name().name());
        Set<String> labels = new LinkedHashSet<>();
        for (String label : statement.labels()) {
            requireValid(label);
            if (!labels.add(label)) {
                throw duplicate(label);
            }
        }
        long oid = context.editor().newOid();
        EnumType type =
                EnumType.of(
                        Math.toIntExact(oid),
                        Math.toIntExact(context.editor().newOid()),
                        statement.name().name(),
                        statement.labels());
        UserType created =
                new UserType(
                        oid,
                        schema.oid(),
                        type,
                        Lists.generate(labels.size(), _ -> context.editor().newOid()));
        context.editor().put(created);
        new OwnerCommands(context).adopt(created);
    }

    public void addLabel(Ddl.AddEnumLabel statement) {
        UserType old = locked(statement.type());
        EnumType type = old.type();
        requireValid(statement.label());
        if (type.labels().contains(statement.label())) {
            context.failOrSkip(statement.ifNotExists(), duplicate(statement.label()));
            return;
        }
        int place =
                statement.neighbor() == null
                        ? type.labels().size()
                        : placeOf(type, statement.neighbor()) + (statement.before() ? 0 : 1);
        List<Long> oids = new ArrayList<>(old.labelOids());
        oids.add(place, context.editor().newOid());
        Optional<EnumType> extended = type.withLabel(place, statement.label());
        if (extended.isPresent()) {
            replace(new UserType(old.oid(), old.schema(), extended.get(), oids));
            return;
        }
        // The neighbours' ranks have no room between them, so all labels are ranked afresh.
        EnumType spread = EnumType.of(type.oid(), type.arrayOid(), type.name(), type.labels());
        rewrite(
                new UserType(
                        old.oid(),
                        old.schema(),
                        spread.withLabel(place, statement.label()).orElseThrow(),
                        oids),
                statement.label(),
                statement.label());
    }

    public void renameLabel(Ddl.RenameEnumLabel statement) {
        UserType old = locked(statement.type());
        EnumType type = old.type();
        requireValid(statement.newLabel());
        List<String> labels = new ArrayList<>(type.labels());
        labels.set(placeOf(type, statement.label()), statement.newLabel());
        if (type.labels().contains(statement.newLabel())) {
            throw duplicate(statement.newLabel());
        }
        EnumType renamed =
                new EnumType(type.oid(), type.name(), labels, type.arrayOid(), type.ranks());
        rewrite(
                new UserType(old.oid(), old.schema(), renamed, old.labelOids()),
                statement.label(),
                statement.newLabel());
    }

    /// Gives a type another schema or name.
    public void move(QualifiedName written, @Nullable Schema target, String name) {
        UserType old = locked(written);
        EnumType type = old.type();
        long schema = target == null ? old.schema() : target.oid();
        if (target != null && (target.isTemporary() || context.catalog().isTemporary(old.oid()))) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "cannot move objects into or out of temporary schemas");
        }
        claim(schema, name);
        replace(
                new UserType(
                        old.oid(),
                        schema,
                        new EnumType(
                                type.oid(), name, type.labels(), type.arrayOid(), type.ranks()),
                        old.labelOids()));
    }

    private void replace(UserType next) {
        context.editor().put(next);
        retype(lockedDependents(next), new Retyping(context.catalog()));
    }

    private void retype(List<Entry> dependents, Retyping retyping) {
        Lists.only(dependents, View.class).forEach(view -> context.editor().put(retyping.of(view)));
        Lists.only(dependents, Table.class)
                .forEach(table -> context.editor().put(retyping.of(table)));
    }

    /// Replaces a type, and writes the rows that hold it again, with one label in place of another.
    private void rewrite(UserType next, String label, String newLabel) {
        context.editor().put(next);
        Retyping retyping =
                new Retyping(
                        context.catalog(),
                        (type, old) -> type == next.oid() && old.equals(label) ? newLabel : old);
        List<Entry> dependents = lockedDependents(next);
        List<Table> holders =
                Lists.filter(
                        Lists.only(dependents, Table.class),
                        table -> Lists.any(table.columns(), column -> holds(column, next)));
        retype(Lists.except(dependents, holders), retyping);
        for (Table table : Lists.filter(holders, holder -> holder.parent() == null)) {
            new TableRewriter(context)
                    .rewrite(
                            Lists.map(context.family(table.oid()), retyping::of),
                            shape -> context.table(shape.oid()),
                            (_, column) ->
                                    holds(column, next)
                                            ? relabelled(column, label, newLabel)
                                            : TableRewriter.valueOf(column));
        }
    }

    private static boolean holds(Column column, UserType type) {
        return ObjectAddress.of(column.type()).equals(Optional.of(ObjectAddress.of(type.oid())));
    }

    private Expression relabelled(Column column, String label, String newLabel) {
        String name = Keywords.quoteIfNeeded(column.name());
        String type = Naming.exact(context.catalog()).type(column.type());
        String form =
                column.type().element() != null
                        ? "array_replace(%1$s::text[], %2$s, %3$s)::%4$s"
                        : "(CASE %1$s::text WHEN %2$s THEN %3$s ELSE %1$s::text END)::%4$s";
        return Parser.expression(
                String.format(form, name, Literals.quoted(label), Literals.quoted(newLabel), type));
    }

    private List<Entry> lockedDependents(UserType type) {
        List<Entry> dependents =
                Lists.filter(
                        context.catalog().dependentsOf(type.oid()), Relation.class::isInstance);
        dependents.forEach(dependent -> context.lock(dependent.oid(), TableLock.ACCESS_EXCLUSIVE));
        return dependents;
    }

    private UserType locked(QualifiedName name) {
        UserType type = new ObjectLookup(context).type(name);
        context.lock(type.oid(), TableLock.ACCESS_EXCLUSIVE);
        return type;
    }

    private void claim(long schema, String name) {
        context.editor().lockName(schema, name);
        if (context.catalog().findType(schema, name).isPresent()
                || context.catalog().findRelation(schema, name).isPresent()) {
            throw SqlError.of(SqlState.DUPLICATE_OBJECT, "type \"%s\" already exists", name);
        }
    }

    private static int placeOf(EnumType type, String label) {
        int place = type.labels().indexOf(label);
        if (place < 0) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "\"%s\" is not an existing enum label",
                    label);
        }
        return place;
    }

    private static void requireValid(String label) {
        if (label.getBytes(UTF_8).length > MAX_LABEL_BYTES) {
            throw SqlError.of(SqlState.INVALID_NAME, "invalid enum label \"%s\"", label)
                    .detail("Labels must be %d bytes or less.", MAX_LABEL_BYTES);
        }
    }

    private static SqlError duplicate(String label) {
        return SqlError.of(SqlState.DUPLICATE_OBJECT, "enum label \"%s\" already exists", label);
    }
}
