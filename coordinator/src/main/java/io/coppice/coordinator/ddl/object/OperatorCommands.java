package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.RoutineLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.RoutineFinder;
import io.coppice.planner.bind.UserOperators;
import io.coppice.sql.ast.OperatorCommand;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// The statements about operators. Each checks its own privileges.
record OperatorCommands(DdlContext context) {
    void run(OperatorCommand command) {
        switch (command) {
            case OperatorCommand.Create create -> create(create);
            case OperatorCommand.SetSchema(var target, var name) ->
                    move(owned(target), new ObjectLookup(context).schema(name));
            case OperatorCommand.SetOwner(var target, var owner) ->
                    new OwnerCommands(context).give(owned(target), owner);
            case OperatorCommand.Comment(var target, var text) ->
                    new CommentCommands(context)
                            .setComment(owned(target).oid(), Comments.ITSELF, text);
            case OperatorCommand.Drop drop -> drop(drop);
        }
    }

    static String tagOf(OperatorCommand command) {
        return switch (command) {
            case OperatorCommand.Create _ -> "CREATE OPERATOR";
            case OperatorCommand.SetSchema _, OperatorCommand.SetOwner _ -> "ALTER OPERATOR";
            case OperatorCommand.Comment _ -> "COMMENT";
            case OperatorCommand.Drop _ -> "DROP OPERATOR";
        };
    }

    private void create(OperatorCommand.Create statement) {
        OperatorCommand.Target target = statement.target();
        String name = target.name().name();
        Schema schema = new NewNames(context).schemaForNew(target.name(), false);
        if (statement.function() == null) {
            throw RoutineHeader.invalid("operator function must be specified");
        }
        if (target.right() == null) {
            throw RoutineHeader.invalid(
                    target.left() == null
                            ? "operator argument types must be specified"
                            : "operator right argument type must be specified");
        }
        List<TypeName> operands =
                target.left() == null
                        ? List.of(target.right())
                        : List.of(target.left(), target.right());
        Routine function =
                function(
                        new RoutineCommand.Target(
                                RoutineCommand.Kind.FUNCTION,
                                statement.function(),
                                operands,
                                false),
                        "an operator");
        checkHints(statement.hints(), function);
        if (UserOperators.isHidden(name, function.inputTypes())) {
            throw SqlError.unsupported(
                    "an operator whose name and operands one that is built in or of an extension takes");
        }
        Operator operator =
                new Operator(
                        context.editor().newOid(),
                        schema.oid(),
                        name,
                        oidsOf(function.inputTypes()),
                        function.oid());
        claim(operator);
        context.editor().put(operator);
        new OwnerCommands(context).adopt(operator);
    }

    /// The function of a new operator or cast, locked.
    Routine function(RoutineCommand.Target target, String user) {
        QualifiedName name = target.name();
        RoutineFinder finder = new RoutineFinder(new ObjectLookup(context).resolverFor(name));
        Routine function =
                finder.find(target)
                        .orElseThrow(
                                () ->
                                        Functions.byName(name.name()).isEmpty()
                                                ? finder.missing(target)
                                                : SqlError.unsupported(
                                                                "%s of a built-in function", user)
                                                        .hint("Call it from a function in SQL."));
        if (function.isAggregate() || function.returnsSet() || function.isTrigger()) {
            throw SqlError.unsupported(
                    "%s of an aggregate, a trigger's function or one that returns a set", user);
        }
        if (context.catalog().isTemporary(function.oid())) {
            throw SqlError.unsupported("%s of a temporary function", user);
        }
        context.rights().require(function.oid(), Privilege.EXECUTE);
        context.lock(function.oid(), TableLock.ACCESS_SHARE);
        return function;
    }

    private static void checkHints(Set<String> hints, Routine function) {
        checkHint(hints, "commutator", "have commutators", function);
        checkHint(hints, "negator", "have negators", function);
        checkHint(hints, "restrict", "have restriction selectivity", function);
        checkHint(hints, "join", "have join selectivity", function);
        checkHint(hints, "merges", "merge join", function);
        checkHint(hints, "hashes", "hash", function);
    }

    private static void checkHint(
            Set<String> hints, String hint, String ability, Routine function) {
        if (!hints.contains(hint)) {
            return;
        }
        if (function.inputs().size() == 1 && !hint.equals("negator") && !hint.equals("restrict")) {
            throw RoutineHeader.invalid("only binary operators can %s", ability);
        }
        if (!function.result().equals(SqlType.BOOL) && !hint.equals("commutator")) {
            throw RoutineHeader.invalid("only boolean operators can %s", ability);
        }
    }

    private void claim(Operator operator) {
        context.editor().lockName(operator.schema(), operator.name());
        if (Lists.any(
                context.catalog().operators(operator.schema(), operator.name()),
                other -> other.operands().equals(operator.operands()))) {
            throw SqlError.of(
                    SqlState.DUPLICATE_FUNCTION, "operator %s already exists", operator.name());
        }
    }

    private void move(Operator operator, Schema schema) {
        if (schema.isTemporary() || context.catalog().isTemporary(operator.oid())) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "cannot move objects into or out of temporary schemas");
        }
        if (schema.oid() != operator.schema()) {
            new NewNames(context).requireCreateIn(schema);
            context.lock(schema.oid(), TableLock.ACCESS_SHARE);
            claim(operator.in(schema.oid()));
            context.editor().put(operator.in(schema.oid()));
        }
    }

    private void drop(OperatorCommand.Drop statement) {
        List<ObjectAddress> objects = new ArrayList<>();
        for (OperatorCommand.Target target : statement.targets()) {
            try {
                Operator operator = find(target);
                if (!context.rights().owns(operator.schema())) {
                    context.rights().requireOwner(operator.oid());
                }
                objects.add(ObjectAddress.of(operator.oid()));
            } catch (SqlError error) {
                context.failOrSkip(
                        statement.ifExists() && RoutineLookup.MISSING.contains(error.state()),
                        error);
            }
        }
        new DropCascade(context, statement.cascade()).drop(objects);
    }

    private Operator owned(OperatorCommand.Target target) {
        Operator operator = find(target);
        context.rights().requireOwner(operator.oid());
        context.lock(operator.oid(), TableLock.ACCESS_EXCLUSIVE);
        return operator;
    }

    private Operator find(OperatorCommand.Target target) {
        if (target.right() == null) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "postfix operators are not supported");
        }
        NameResolver names = new ObjectLookup(context).resolverFor(target.name());
        SqlType left = target.left() == null ? null : names.signatureType(target.left());
        SqlType right = names.signatureType(target.right());
        List<Long> operands = oidsOf(left == null ? List.of(right) : List.of(left, right));
        String use =
                (left == null ? "" : left.displayName() + " ")
                        + target.name()
                        + " "
                        + right.displayName();
        return names.operators(target.name()).stream()
                .filter(each -> each.operands().equals(operands))
                .findFirst()
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.UNDEFINED_FUNCTION,
                                        "operator does not exist: %s",
                                        use));
    }

    private static List<Long> oidsOf(List<SqlType> types) {
        return List.copyOf(Lists.map(types, type -> (long) type.oid()));
    }
}
