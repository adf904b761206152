package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.AlterAction.*;
import io.coppice.sql.ast.AlterAction.SetReplicaIdentity;
import io.coppice.sql.ast.AlterAction.SwitchTriggers.Firing;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Ddl.ObjectKind;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// ALTER and COMMENT.
record AlterParser(Tokens in) {
    private static final Set<String> OTHER_ACTIONS =
            Keywords.words(
                    "cluster disable enable force inherit no not of replica set reset add drop restart");

    private static final Set<String> IDENTITY_OPTIONS =
            Keywords.words("generated increment minvalue maxvalue start cache cycle no");

    Statement alter() {
        in.expect("alter");
        if (in.accept("extension")) {
            return new ExtensionParser(in).alter();
        }
        ObjectKind kind = new DropParser(in).objectKind("ALTER");
        boolean isType = kind == ObjectKind.TYPE || kind == ObjectKind.DOMAIN;
        boolean isRelation = kind != ObjectKind.DATABASE && kind != ObjectKind.SCHEMA && !isType;
        boolean ifExists = in.accept("if", "exists");
        if (ifExists && !isRelation) {
            throw in.error("syntax error at or near \"EXISTS\"");
        }
        FromItem.Table table = kind == ObjectKind.TABLE ? new FromParser(in).relation() : null;
        QualifiedName name = table != null ? table.name() : new DropParser(in).name(kind);
        if (in.accept("rename", "to")) {
            return new Ddl.Rename(kind, name, ifExists, in.identifier());
        }
        if ((isRelation || isType) && in.accept("set", "schema")) {
            return new Ddl.SetSchema(kind, name, ifExists, in.identifier());
        }
        if (table != null) {
            return new Ddl.AlterTable(name, table.only(), ifExists, in.list(this::action));
        }
        if (kind == ObjectKind.MATERIALIZED_VIEW) {
            return new Ddl.AlterMaterializedView(
                    new Ddl.AlterTable(name, false, ifExists, in.list(this::action)));
        }
        if (kind == ObjectKind.VIEW) {
            return new Ddl.AlterView(name, ifExists, in.list(this::action));
        }
        if (in.accept("owner", "to")) {
            return new AccessControl.SetOwner(kind, name, ifExists, new AccessParser(in).role());
        }
        if (kind == ObjectKind.DATABASE) {
            return new DatabaseParser(in).alter(name.name());
        }
        if (kind == ObjectKind.INDEX && in.accept("attach", "partition")) {
            return new Ddl.AttachIndex(name, in.qualifiedName());
        }
        if (kind == ObjectKind.INDEX && in.accept("alter")) {
            return tuneIndex(name, ifExists);
        }
        if (kind == ObjectKind.SEQUENCE) {
            CreateParser parser = new CreateParser(in);
            return new Ddl.AlterSequence(
                    name,
                    ifExists,
                    acceptSetBeforePersistence()
                            ? List.of(parser.persistence())
                            : parser.sequenceOptions());
        }
        if (kind == ObjectKind.DOMAIN) {
            return new Ddl.AlterDomain(name, new UserTypeParser(in).domainAction());
        }
        if (kind == ObjectKind.TYPE && in.peek(1).is("attribute")) {
            return new Ddl.AlterComposite(name, in.list(new UserTypeParser(in)::attributeAction));
        }
        if (kind == ObjectKind.TYPE && in.accept("add", "value")) {
            return addEnumLabel(name);
        }
        if (kind == ObjectKind.TYPE && in.accept("rename", "value")) {
            String label = in.string();
            in.expect("to");
            return new Ddl.RenameEnumLabel(name, label, in.string());
        }
        throw in.at(Token.Kind.WORD)
                ? in.unsupported("ALTER " + kind + " ... " + in.peek().upper())
                : in.syntaxError();
    }

    private Ddl tuneIndex(QualifiedName index, boolean ifExists) {
        in.accept("column");
        if (in.at(Token.Kind.WORD)) {
            throw in.unsupported("naming a key in ALTER INDEX");
        }
        long key = in.signedInteger();
        if (key < 1 || key > Short.MAX_VALUE) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "column number must be in range from 1 to %d",
                    Short.MAX_VALUE);
        }
        in.expect("set", "statistics");
        return new Ddl.TuneIndex(index, ifExists, key, statisticsTarget());
    }

    private long statisticsTarget() {
        return in.accept("default") ? -1 : in.signedInteger();
    }

    private boolean acceptSetBeforePersistence() {
        return in.peek(1).isOneOf(Set.of("logged", "unlogged")) && in.accept("set");
    }

    Ddl comment() {
        in.expect("comment", "on");
        if (in.accept("extension")) {
            return new ExtensionParser(in).comment();
        }
        if (in.accept("column")) {
            int position = in.position();
            List<String> parts = in.dottedName();
            if (parts.size() < 2) {
                throw in.error("column name must be qualified");
            }
            return new Ddl.Comment(
                    ObjectKind.COLUMN,
                    Tokens.qualify(parts.subList(0, parts.size() - 1), position),
                    parts.getLast(),
                    commentText());
        }
        if (in.accept("constraint")) {
            String constraint = in.identifier();
            in.expect("on");
            ObjectKind kind =
                    in.peek(1).is("is") || !in.accept("domain")
                            ? ObjectKind.CONSTRAINT
                            : ObjectKind.DOMAIN;
            return new Ddl.Comment(kind, in.qualifiedName(), constraint, commentText());
        }
        ObjectKind kind = new DropParser(in).objectKind("COMMENT ON");
        return new Ddl.Comment(kind, new DropParser(in).name(kind), null, commentText());
    }

    @Nullable String commentText() {
        in.expect("is");
        return in.accept("null") ? null : in.string();
    }

    private Ddl addEnumLabel(QualifiedName type) {
        boolean ifNotExists = new CreateParser(in).ifNotExists();
        String label = in.string();
        boolean before = in.at("before");
        return new Ddl.AddEnumLabel(
                type,
                label,
                ifNotExists,
                in.acceptAny("before", "after") ? in.string() : null,
                before);
    }

    private AlterAction action() {
        if (in.accept("add")) {
            return add();
        }
        if (in.accept("drop")) {
            return drop();
        }
        if (in.accept("rename")) {
            return rename();
        }
        if ((in.at("enable") || in.at("disable"))
                && (in.peek(1).is("trigger") || in.peek(2).is("trigger"))) {
            return switchTriggers();
        }
        if (in.at("enable", "row")
                || in.at("disable", "row")
                || in.at("force")
                || in.at("no", "force")) {
            return switchRowSecurity();
        }
        if (in.accept("alter", "constraint")) {
            return alterConstraint();
        }
        if (in.accept("alter")) {
            in.accept("column");
            return alterColumn(in.name());
        }
        if (in.at("set", "(") || in.at("reset", "(")) {
            return in.take().is("set")
                    ? new SetOptions(in.options())
                    : new ResetOptions(optionNames());
        }
        if (in.accept("validate", "constraint")) {
            return new ValidateConstraint(in.identifier());
        }
        if (in.accept("attach", "partition")) {
            return new AttachPartition(in.qualifiedName(), new TableParser(in).bound());
        }
        if (in.accept("detach", "partition")) {
            return new DetachPartition(in.qualifiedName(), detachMode());
        }
        if (in.accept("owner", "to")) {
            return new SetOwner(new AccessParser(in).role());
        }
        if (acceptSetBeforePersistence()) {
            return new AlterAction.SetLogged(in.take().is("logged"));
        }
        return tuning();
    }

    private AlterAction tuning() {
        if (in.accept("cluster", "on")) {
            return new AlterAction.ClusterOn(in.identifier());
        }
        if (in.accept("set", "without", "cluster")) {
            return new AlterAction.ClusterOn(null);
        }
        if (in.accept("set", "without", "oids")) {
            return new AlterAction.SetWithoutOids();
        }
        if (in.accept("replica", "identity", "using", "index")) {
            return new SetReplicaIdentity(SetReplicaIdentity.Kind.INDEX, in.identifier());
        }
        if (in.accept("replica", "identity")) {
            if (in.at("index")) {
                throw in.syntaxError();
            }
            return new SetReplicaIdentity(in.expectWord(SetReplicaIdentity.Kind.class), null);
        }
        throw unknownAction("ALTER TABLE");
    }

    private List<Option> optionNames() {
        List<Option> options = in.options();
        if (options.stream().anyMatch(option -> option.value() != null)) {
            throw in.error("RESET must not include values for parameters");
        }
        return options;
    }

    private AlterAction add() {
        AlterAction adoption = in.attempt(this::keyUsingIndex);
        if (adoption != null) {
            return adoption;
        }
        ConstraintParser parser = new ConstraintParser(in);
        if (parser.atTableConstraint()) {
            return parser.tableConstraint();
        }
        in.accept("column");
        boolean ifNotExists = new CreateParser(in).ifNotExists();
        List<ConstraintSpec> constraints = new ArrayList<>();
        return new AddColumn(new ColumnParser(in).column(constraints), constraints, ifNotExists);
    }

    private @Nullable AlterAction keyUsingIndex() {
        String name = in.accept("constraint") ? in.identifier() : null;
        boolean primary = in.accept("primary", "key");
        if (!(primary || in.accept("unique")) || !in.accept("using", "index")) {
            return null;
        }
        String index = in.identifier();
        ConstraintParser parser = new ConstraintParser(in);
        return new AlterAction.AddKeyUsingIndex(
                name, primary, index, parser.keyDeferral(parser.attributes(true)));
    }

    private AlterAction alterConstraint() {
        String name = in.identifier();
        in.refuse("inherit");
        ConstraintParser.Attributes attributes = new ConstraintParser(in).attributes(true);
        if (attributes.notValid()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "constraints cannot be altered to be NOT VALID");
        }
        return new AlterAction.AlterConstraint(name, attributes.deferral());
    }

    private AlterAction switchRowSecurity() {
        AlterAction.SwitchRowSecurity.Change change =
                in.expectWords(AlterAction.SwitchRowSecurity.Change.class);
        in.expect("row", "level", "security");
        return new AlterAction.SwitchRowSecurity(change);
    }

    private AlterAction switchTriggers() {
        boolean enable = in.take().is("enable");
        boolean byRole = enable && (in.at("replica") || in.at("always"));
        Firing firing =
                byRole ? in.expectWord(Firing.class) : enable ? Firing.ORIGIN : Firing.DISABLED;
        in.expect("trigger");
        boolean all = !byRole && in.accept("all");
        String name = all || (!byRole && in.accept("user")) ? null : in.identifier();
        return new AlterAction.SwitchTriggers(firing, name, all);
    }

    private AlterAction drop() {
        boolean constraint = !in.accept("column") && in.accept("constraint");
        boolean ifExists = in.accept("if", "exists");
        Name name = in.name();
        boolean cascade = new DropParser(in).cascade();
        return constraint
                ? new DropConstraint(name.text(), ifExists, cascade)
                : new DropColumn(name, ifExists, cascade);
    }

    private AlterAction rename() {
        boolean constraint = !in.accept("column") && in.accept("constraint");
        Name name = in.name();
        in.expect("to");
        return constraint
                ? new RenameConstraint(name.text(), in.identifier())
                : new RenameColumn(name, in.identifier());
    }

    private AlterAction alterColumn(Name column) {
        ExpressionParser expressions = new ExpressionParser(in);
        if (in.accept("type") || in.accept("set", "data", "type")) {
            TypeName type = new TypeParser(in).type();
            return new SetType(
                    column,
                    type,
                    in.accept("collate") ? in.collation() : null,
                    in.accept("using") ? in.sourced(expressions::expression) : null);
        }
        if (in.accept("set", "default")) {
            return new SetDefault(column, in.sourced(expressions::expression));
        }
        if (in.accept("drop", "default")) {
            return new SetDefault(column, null);
        }
        if (in.accept("set", "expression", "as")) {
            return new AlterAction.SetExpression(
                    column, new ColumnParser(in).parenthesizedExpression(), false);
        }
        if (in.accept("drop", "expression")) {
            return new AlterAction.SetExpression(column, null, in.accept("if", "exists"));
        }
        if (in.accept("set", "not", "null")) {
            return new SetNotNull(column, true);
        }
        if (in.accept("drop", "not", "null")) {
            return new SetNotNull(column, false);
        }
        if (in.accept("drop", "identity")) {
            return new DropIdentity(column, in.accept("if", "exists"));
        }
        if (in.accept("add")) {
            return new AddIdentity(column, new ColumnParser(in).identity());
        }
        if (atIdentityOption()) {
            return alterIdentity(column);
        }
        return columnTuning(column);
    }

    private AlterAction columnTuning(Name column) {
        if (in.accept("set", "statistics")) {
            return new AlterAction.SetStatistics(column, statisticsTarget());
        }
        if (in.at("set", "storage") || in.at("set", "compression")) {
            in.expect("set");
            return new AlterAction.SetStorage(column, new ColumnParser(in).storage());
        }
        if (in.at("set", "(") || in.at("reset", "(")) {
            boolean reset = in.take().is("reset");
            return new AlterAction.SetColumnOptions(
                    column, reset ? optionNames() : in.options(), reset);
        }
        throw unknownAction("ALTER COLUMN");
    }

    private boolean atIdentityOption() {
        return in.at("restart") || (in.at("set") && in.peek(1).isOneOf(IDENTITY_OPTIONS));
    }

    private AlterAction alterIdentity(Name column) {
        Boolean always = null;
        List<Option> options = new ArrayList<>();
        while (atIdentityOption()) {
            in.accept("set");
            if (in.accept("generated")) {
                always = in.accept("always");
                if (!always) {
                    in.expect("by", "default");
                }
            } else {
                options.add(new CreateParser(in).sequenceOption());
            }
        }
        return new AlterAction.AlterIdentity(column, always, options);
    }

    private SqlError unknownAction(String statement) {
        return in.peek().isOneOf(OTHER_ACTIONS)
                ? in.unsupported(
                        (statement + " ... " + in.peek().upper() + " " + in.peek(1).upper())
                                .strip())
                : in.syntaxError();
    }

    private DetachPartition.Mode detachMode() {
        if (in.accept("concurrently")) {
            return DetachPartition.Mode.CONCURRENTLY;
        }
        return in.accept("finalize") ? DetachPartition.Mode.FINALIZE : DetachPartition.Mode.AT_ONCE;
    }
}
