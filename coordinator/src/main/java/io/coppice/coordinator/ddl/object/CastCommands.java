package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Routine;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.RoutineLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.sql.ast.CastCommand;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.TypeName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// The statements about casts. Each takes the owner of one of the two types.
record CastCommands(DdlContext context) {
    private record Pair(SqlType source, SqlType target) {
        List<ObjectAddress> usersTypes() {
            return Stream.of(source, target)
                    .flatMap(type -> ObjectAddress.of(type).stream())
                    .toList();
        }

        @Override
        public String toString() {
            return "cast from type " + source.displayName() + " to type " + target.displayName();
        }
    }

    void run(CastCommand command) {
        switch (command) {
            case CastCommand.Create create -> create(create);
            case CastCommand.Comment(var types, var text) ->
                    new CommentCommands(context)
                            .setComment(owned(types).oid(), Comments.ITSELF, text);
            case CastCommand.Drop drop -> drop(drop);
        }
    }

    static String tagOf(CastCommand command) {
        return switch (command) {
            case CastCommand.Create _ -> "CREATE CAST";
            case CastCommand.Comment _ -> "COMMENT";
            case CastCommand.Drop _ -> "DROP CAST";
        };
    }

    private void create(CastCommand.Create statement) {
        Pair pair = resolve(statement.types());
        requireOwner(pair);
        requireConvertible(pair.source(), "source");
        requireConvertible(pair.target(), "target");
        Long routine =
                statement.function() == null
                        ? null
                        : Long.valueOf(function(statement.function(), pair).oid());
        if (pair.source().oid() == pair.target().oid()) {
            throw invalid("source data type and target data type are the same");
        }
        requireUnknownToBuiltIns(pair, routine != null);
        pair.usersTypes().forEach(type -> context.lock(type.entry(), TableLock.ACCESS_SHARE));
        long database = context.editor().database();
        context.editor().lockName(database, pair.toString());
        if (find(pair).isPresent()) {
            throw duplicate(pair);
        }
        context.editor()
                .put(
                        new Cast(
                                context.editor().newOid(),
                                database,
                                pair.source().oid(),
                                pair.target().oid(),
                                routine,
                                CastContext.valueOf(statement.context().name()),
                                pair.usersTypes()));
    }

    private void requireConvertible(SqlType type, String side) {
        if (type.polymorphic()
                || type.scalar().equals(SqlType.RECORD)
                || Set.of(TypeKind.VOID, TypeKind.TRIGGER, TypeKind.CSTRING, TypeKind.UNKNOWN)
                        .contains(type.kind())) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "%s data type %s is a pseudo-type",
                    side,
                    type.displayName());
        }
        if (type instanceof DomainType) {
            throw SqlError.unsupported("a cast from or to a domain");
        }
        if (type.userType() != null && context.catalog().isTemporary(type.userType().entry())) {
            throw SqlError.unsupported("a cast from or to a temporary type");
        }
    }

    /// Built-in functions convert arrays and make JSON without asking the catalog.
    private static void requireUnknownToBuiltIns(Pair pair, boolean hasFunction) {
        if (Functions.declaresCast(pair.source(), pair.target())) {
            throw duplicate(pair);
        }
        if (pair.source().element() != null && pair.target().element() != null) {
            throw SqlError.unsupported("a cast between arrays");
        }
        if (hasFunction
                && pair.source().kind() == TypeKind.ENUM
                && pair.target().kind() == TypeKind.JSON) {
            throw SqlError.unsupported("a cast from an enum to json");
        }
    }

    private Routine function(RoutineCommand.Target target, Pair pair) {
        Routine function = new OperatorCommands(context).function(target, "a cast");
        List<SqlType> inputs = function.inputTypes();
        if (inputs.isEmpty() || inputs.size() > 3) {
            throw invalid("cast function must take one to three arguments");
        }
        if (inputs.size() > 1 || function.isPolymorphic()) {
            throw SqlError.unsupported(
                    "a cast function that is polymorphic or takes a type's modifier");
        }
        if (!isStoredAs(pair.source(), inputs.getFirst())) {
            throw invalid(
                    "argument of cast function must match or be binary-coercible from source data type");
        }
        if (!isStoredAs(function.result().base(), pair.target())) {
            throw invalid(
                    "return data type of cast function must match or be binary-coercible to target data type");
        }
        return function;
    }

    private static boolean isStoredAs(SqlType type, SqlType other) {
        return type.oid() == other.oid()
                || Set.of(SqlType.TEXT.oid(), SqlType.VARCHAR.oid())
                        .containsAll(List.of(type.oid(), other.oid()));
    }

    private void drop(CastCommand.Drop statement) {
        Cast cast;
        try {
            cast = owned(statement.types());
        } catch (SqlError error) {
            context.failOrSkip(
                    statement.ifExists() && RoutineLookup.MISSING.contains(error.state()), error);
            return;
        }
        new DropCascade(context, statement.cascade()).drop(List.of(ObjectAddress.of(cast.oid())));
    }

    private Cast owned(CastCommand.Types types) {
        Pair pair = resolve(types);
        Cast cast =
                find(pair)
                        .orElseThrow(
                                () ->
                                        Functions.declaresCast(pair.source(), pair.target())
                                                ? SqlError.unsupported("changing a built-in cast")
                                                : SqlError.of(
                                                        SqlState.UNDEFINED_OBJECT,
                                                        "%s does not exist",
                                                        pair));
        requireOwner(pair);
        context.lock(cast.oid(), TableLock.ACCESS_EXCLUSIVE);
        return cast;
    }

    private Optional<Cast> find(Pair pair) {
        return context.catalog()
                .findCast(context.editor().database(), pair.source().oid(), pair.target().oid());
    }

    private Pair resolve(CastCommand.Types types) {
        return new Pair(resolve(types.source()), resolve(types.target()));
    }

    private SqlType resolve(TypeName type) {
        return new ObjectLookup(context).resolverFor(type.name()).signatureType(type);
    }

    private void requireOwner(Pair pair) {
        RolePrivileges rights = context.rights();
        if (!rights.isSuperuser()
                && !Lists.any(pair.usersTypes(), type -> rights.owns(type.entry()))) {
            throw RolePrivileges.denied(
                    "must be owner of type %s or type %s",
                    pair.source().displayName(), pair.target().displayName());
        }
    }

    private static SqlError duplicate(Pair pair) {
        return SqlError.of(SqlState.DUPLICATE_OBJECT, "%s already exists", pair);
    }

    private static SqlError invalid(String message) {
        return SqlError.of(SqlState.INVALID_OBJECT_DEFINITION, "%s", message);
    }
}
