package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.ObjectAddress;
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
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.RoutineCommand;
import java.util.ArrayList;
import java.util.List;

/// The statements about functions and procedures. Each checks its own privileges.
public record RoutineCommands(DdlContext context) {

    /// Returns the command tag.
    public String run(RoutineCommand command) {
        switch (command) {
            case RoutineCommand.Create create -> new CreateRoutineCommand(context).create(create);
            case RoutineCommand.CreateAggregate create ->
                    new CreateAggregateCommand(context).create(create);
            case RoutineCommand.Alter alter -> alter(owned(alter.target()), alter);
            case RoutineCommand.Rename(var target, var name) -> {
                Routine routine = owned(target);
                move(routine, context.catalog().schema(routine.schema()), name);
            }
            case RoutineCommand.SetSchema(var target, var name) ->
                    setSchema(owned(target), new ObjectLookup(context).schema(name));
            case RoutineCommand.SetOwner(var target, var owner) ->
                    new OwnerCommands(context).give(owned(target), owner);
            case RoutineCommand.Comment(var target, var text) ->
                    new CommentCommands(context)
                            .setComment(owned(target).oid(), Comments.ITSELF, text);
            case RoutineCommand.Drop drop -> drop(drop);
            case RoutineCommand.OfOperator(var inner) -> new OperatorCommands(context).run(inner);
            case RoutineCommand.OfCast(var inner) -> new CastCommands(context).run(inner);
        }
        return switch (command) {
            case RoutineCommand.Create create -> "CREATE " + create.kind();
            case RoutineCommand.Drop drop -> "DROP " + drop.targets().getFirst().kind();
            case RoutineCommand.CreateAggregate _ -> "CREATE AGGREGATE";
            case RoutineCommand.Comment _ -> "COMMENT";
            case RoutineCommand.OfOperator(var inner) -> OperatorCommands.tagOf(inner);
            case RoutineCommand.OfCast(var inner) -> CastCommands.tagOf(inner);
            case RoutineCommand.Alter alter -> "ALTER " + alter.target().kind();
            case RoutineCommand.Rename rename -> "ALTER " + rename.target().kind();
            case RoutineCommand.SetSchema move -> "ALTER " + move.target().kind();
            case RoutineCommand.SetOwner give -> "ALTER " + give.target().kind();
        };
    }

    private Routine owned(RoutineCommand.Target target) {
        Routine routine = new RoutineLookup(context).require(target);
        context.rights().requireOwner(routine.oid());
        context.lock(routine.oid(), TableLock.ACCESS_EXCLUSIVE);
        return routine;
    }

    private void alter(Routine old, RoutineCommand.Alter statement) {
        requireNoAggregate(old);

        Routine next =
                old.with(
                        new RoutineHeader(context, old.procedure())
                                .traits(old.traits(), statement.options(), statement.settings()));
        if (!next.equals(old)) {
            ExtensionCommands.requireNoMember(old);
        }
        context.editor().put(next);
        new RoutineCallers(context).refresh(next);
    }

    private static void requireNoAggregate(Routine routine) {
        if (routine.isAggregate()) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE, "\"%s\" is an aggregate function", routine.name());
        }
    }

    private void setSchema(Routine routine, Schema schema) {
        if (schema.isTemporary() || context.catalog().isTemporary(routine.oid())) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "cannot move objects into or out of temporary schemas");
        }
        if (schema.oid() != routine.schema()) {
            move(routine, schema, routine.name());
        }
    }

    private void move(Routine routine, Schema schema, String name) {
        new NewNames(context).requireCreateIn(schema);
        context.lock(schema.oid(), TableLock.ACCESS_SHARE);
        context.editor().lockName(schema.oid(), name);
        Routine moved = routine.moved(schema.oid(), name);
        if (new RoutineLookup(context).namesake(moved).isPresent()) {
            String types = String.join(", ", Lists.map(routine.inputTypes(), SqlType::displayName));
            throw SqlError.of(
                    SqlState.DUPLICATE_FUNCTION,
                    "function %s(%s) already exists in schema \"%s\"",
                    name,
                    types,
                    schema.name());
        }
        context.editor().put(moved);
    }

    private void drop(RoutineCommand.Drop statement) {
        List<ObjectAddress> objects = new ArrayList<>();
        for (RoutineCommand.Target target : statement.targets()) {
            try {
                Routine routine = new RoutineLookup(context).require(target);
                if (target.kind() == RoutineCommand.Kind.FUNCTION) {
                    requireNoAggregate(routine);
                }
                if (!context.rights().owns(routine.schema())) {
                    context.rights().requireOwner(routine.oid());
                }
                objects.add(ObjectAddress.of(routine.oid()));
            } catch (SqlError error) {
                context.failOrSkip(
                        statement.ifExists() && RoutineLookup.MISSING.contains(error.state()),
                        error);
            }
        }
        new DropCascade(context, statement.cascade()).drop(objects);
    }
}
