package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.BaseType;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Extension;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Term;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.RoutineLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.ExtensionType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.ExtensionCommand;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The statements about extensions. Each checks its own privileges. All extensions are trusted: CREATE on the
/// database is enough, and their functions belong to the first superuser.
public record ExtensionCommands(DdlContext context) {
    /// Returns the command tag.
    public String run(ExtensionCommand command) {
        switch (command) {
            case ExtensionCommand.Create create -> create(create);
            case ExtensionCommand.Update update -> update(update);
            case ExtensionCommand.SetSchema(var name, var schema) -> move(owned(name), schema);
            case ExtensionCommand.Comment comment -> comment(comment);
            case ExtensionCommand.Drop drop -> drop(drop);
        }
        return switch (command) {
            case ExtensionCommand.Create _ -> "CREATE EXTENSION";
            case ExtensionCommand.Update _, ExtensionCommand.SetSchema _ -> "ALTER EXTENSION";
            case ExtensionCommand.Comment _ -> "COMMENT";
            case ExtensionCommand.Drop _ -> "DROP EXTENSION";
        };
    }

    private void create(ExtensionCommand.Create statement) {
        String name = statement.name();
        AvailableExtension available =
                AvailableExtension.find(name).orElseThrow(() -> unavailable(name));
        context.editor().lockName(context.editor().database(), name);
        if (available.isBuiltIn() || find(name).isPresent()) {
            // Schema files ask for those that PostgreSQL does not start with.
            boolean expected =
                    available.isBuiltIn() && !available.equals(AvailableExtension.PLPGSQL);
            context.failOrSkip(
                    statement.ifNotExists() || expected,
                    SqlError.of(
                            SqlState.DUPLICATE_OBJECT, "extension \"%s\" already exists", name));
            return;
        }
        context.rights().require(context.editor().database(), Privilege.CREATE);
        requireVersion(available, statement.version());
        Schema schema = home(statement.schema());
        Extension extension =
                new Extension(
                        context.editor().newOid(),
                        schema.database(),
                        schema.oid(),
                        name,
                        available.version());
        context.editor().put(extension);
        long owner = context.rights().role().oid();
        if (owner != Role.BOOTSTRAP) {
            context.editor().put(new Access(extension.oid(), owner, null));
        }
        new CommentCommands(context)
                .setComment(extension.oid(), Comments.ITSELF, available.comment());
        for (TypeKind kind : TypeKind.values()) {
            if (SqlType.of(kind) instanceof ExtensionType && kind.displayName().equals(name)) {
                put(
                        new BaseType(
                                context.editor().newOid(),
                                schema.oid(),
                                extension.oid(),
                                kind,
                                context.editor().newOid()));
            }
        }
        for (FunctionDefinition function : Functions.ofExtension(name)) {
            if (!function.isOperator() && !function.internal()) {
                put(member(extension, function));
            }
        }
    }

    private static SqlError unavailable(String name) {
        return SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED, "extension \"%s\" is not available", name)
                .hint(
                        "The available extensions are %s.",
                        String.join(
                                ", ", Lists.map(AvailableExtension.ALL, AvailableExtension::name)));
    }

    private static void requireVersion(AvailableExtension available, @Nullable String version) {
        if (version != null && !version.equals(available.version())) {
            throw SqlError.unsupported(
                            "version \"%s\" of extension \"%s\"", version, available.name())
                    .hint("The only version is \"%s\".", available.version());
        }
    }

    /// @param name null for the first of the search path
    private Schema home(@Nullable String name) {
        if (name != null
                && (ObjectLookup.SYSTEM_SCHEMAS.contains(name)
                        || name.startsWith(NameResolver.TEMPORARY_ALIAS))) {
            throw SqlError.unsupported("an extension in schema %s", name);
        }
        Schema schema =
                name != null
                        ? new ObjectLookup(context).schema(name)
                        : new NameResolver(context.planning())
                                .schemas(QualifiedName.of("", 0)).stream()
                                        .filter(each -> !each.isTemporary())
                                        .findFirst()
                                        .orElseThrow(ExtensionCommands::noSchema);
        context.lock(schema.oid(), TableLock.ACCESS_SHARE);
        return schema;
    }

    private static SqlError noSchema() {
        return SqlError.of(
                SqlState.INVALID_SCHEMA_NAME, "no schema has been selected to create in");
    }

    private Routine member(Extension extension, FunctionDefinition function) {
        List<Routine.Parameter> parameters =
                Lists.concat(
                        Lists.map(
                                function.parameters(),
                                each -> parameter(extension, Routine.Mode.IN, each)),
                        Lists.map(
                                function.resultColumns(),
                                each -> parameter(extension, Routine.Mode.OUT, each)));
        double rows = function.setReturning() ? Routine.Traits.DEFAULT_ROWS : 0;
        return new Routine(
                context.editor().newOid(),
                extension.schema(),
                function.name(),
                parameters,
                extension.resolve(function.resultType(), context.catalog()),
                function.setReturning(),
                new Routine.Traits(
                        function.volatility(),
                        function.strict(),
                        false,
                        false,
                        "safe",
                        1,
                        rows,
                        List.of()),
                new Routine.Native(extension.oid(), function.signature()),
                false);
    }

    private Routine.Parameter parameter(
            Extension extension, Routine.Mode mode, FunctionDefinition.Parameter declared) {
        SqlType type = extension.resolve(declared.type(), context.catalog());
        String text = declared.defaultText();
        Definition value =
                text == null
                        ? null
                        : Definition.of(
                                new Term.Value(
                                        new Expr.Constant(
                                                type, type.parse(text, TextContext.UTC))));
        return new Routine.Parameter(mode, declared.name(), type, value);
    }

    private void put(BaseType type) {
        new NewNames(context).claimType(type.schema(), type.kind().displayName());
        context.editor().put(type);
    }

    private void put(Routine member) {
        context.editor().lockName(member.schema(), member.name());
        if (new RoutineLookup(context)
                .namesake(member)
                .filter(other -> other.oid() != member.oid())
                .isPresent()) {
            throw SqlError.of(
                    SqlState.DUPLICATE_FUNCTION,
                    "function \"%s\" already exists with same argument types",
                    member.name());
        }
        context.editor().put(member);
    }

    private void update(ExtensionCommand.Update statement) {
        String name = statement.name();
        AvailableExtension available =
                builtIn(name)
                        .orElseGet(() -> AvailableExtension.find(owned(name).name()).orElseThrow());
        requireVersion(available, statement.version());
        context.notice(
                SqlState.SUCCESSFUL_COMPLETION,
                "version \"%s\" of extension \"%s\" is already installed",
                available.version(),
                name);
    }

    private void move(Extension extension, String name) {
        Schema schema = home(name);
        new NewNames(context).requireCreateIn(schema);
        if (schema.oid() == extension.schema()) {
            return;
        }
        for (BaseType type :
                Lists.only(context.catalog().dependentsOf(extension.oid()), BaseType.class)) {
            context.lock(type.oid(), TableLock.ACCESS_EXCLUSIVE);
            put(type.moved(schema.oid()));
        }
        context.editor()
                .put(
                        new Extension(
                                extension.oid(),
                                extension.database(),
                                schema.oid(),
                                extension.name(),
                                extension.version()));
        for (Routine routine :
                Lists.only(context.catalog().dependentsOf(extension.oid()), Routine.class)) {
            if (routine.body() instanceof Routine.Native) {
                context.lock(routine.oid(), TableLock.ACCESS_EXCLUSIVE);
                put(routine.moved(schema.oid(), routine.name()));
            }
        }
    }

    private void comment(ExtensionCommand.Comment statement) {
        Optional<AvailableExtension> builtIn = builtIn(statement.name());
        if (builtIn.isPresent()) {
            // Dumps have these comments, in the words of the version that wrote them.
            context.notice(
                    SqlState.SUCCESSFUL_COMPLETION,
                    "the built-in extension \"%s\" keeps its comment, skipping",
                    statement.name());
        } else {
            new CommentCommands(context)
                    .setComment(owned(statement.name()).oid(), Comments.ITSELF, statement.text());
        }
    }

    private void drop(ExtensionCommand.Drop statement) {
        List<ObjectAddress> objects = new ArrayList<>();
        for (String name : statement.names()) {
            if (builtIn(name).isEmpty() && find(name).isEmpty()) {
                context.failOrSkip(statement.ifExists(), missing(name));
            } else {
                objects.add(ObjectAddress.of(owned(name).oid()));
            }
        }
        new DropCascade(context, statement.cascade()).drop(objects);
    }

    private Extension owned(String name) {
        if (builtIn(name).isPresent()) {
            throw SqlError.unsupported("changing the built-in extension \"%s\"", name);
        }
        Extension extension = find(name).orElseThrow(() -> missing(name));
        context.rights().requireOwner(extension.oid());
        context.lock(extension.oid(), TableLock.ACCESS_EXCLUSIVE);
        return extension;
    }

    private static Optional<AvailableExtension> builtIn(String name) {
        return AvailableExtension.find(name).filter(AvailableExtension::isBuiltIn);
    }

    private Optional<Extension> find(String name) {
        return context.catalog().findExtension(context.editor().database(), name);
    }

    private static SqlError missing(String name) {
        return SqlError.of(SqlState.UNDEFINED_OBJECT, "extension \"%s\" does not exist", name);
    }

    /// The code of an extension's function is what it is, whatever its entry might be made to say.
    static void requireNoMember(Routine routine) {
        if (routine.body() instanceof Routine.Native) {
            throw SqlError.unsupported("changing function %s of an extension", routine.name());
        }
    }
}
