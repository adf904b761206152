package io.coppice.coordinator.ddl.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.UserType;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.EnumType;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Enum types. Rows hold the text of a label and indexes its rank, so a new label touches neither.
public record EnumCommands(DdlContext context) {
    private static final int MAX_LABEL_BYTES = 63;

    public void create(Ddl.CreateEnum statement) {
        Schema schema = new NewNames(context).schemaForNew(statement.name(), false);
        new NewNames(context).claimType(schema.oid(), statement.name().name());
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
        replace(
                new UserType(
                        old.oid(),
                        old.schema(),
                        spread.withLabel(place, statement.label()).orElseThrow(),
                        oids));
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
        replace(new UserType(old.oid(), old.schema(), renamed, old.labelOids()));
    }

    private void replace(UserType next) {
        context.editor().put(next);
        new TypeDependents(context).refresh(next.oid());
    }

    private UserType locked(QualifiedName name) {
        if (!(new ObjectLookup(context).type(name) instanceof UserType type)) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "%s is not an enum", name);
        }
        context.lock(type.oid(), TableLock.ACCESS_EXCLUSIVE);
        return type;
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
