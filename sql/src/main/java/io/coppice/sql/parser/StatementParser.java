package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.TextFormat;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.PolicyCommand;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.TransactionControl;
import io.coppice.sql.ast.TransactionControl.*;
import io.coppice.sql.ast.TriggerCommand;
import io.coppice.sql.ast.TypeName;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.ast.Utility.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/// Chooses a statement's grammar by its first word, and reads the transaction and session statements.
record StatementParser(Tokens in) {
    Statement statement() {
        AccessControl control = new AccessParser(in).statement();
        if (control != null) {
            return control;
        }
        RoutineCommand routine = new RoutineParser(in).command();
        if (routine != null) {
            return new Ddl.OfRoutine(routine);
        }
        TriggerCommand trigger = new TriggerParser(in).command();
        if (trigger != null) {
            return new Ddl.OfTrigger(trigger);
        }
        PolicyCommand policy = new PolicyParser(in).command();
        if (policy != null) {
            return new Ddl.OfPolicy(policy);
        }
        String word = in.at(Token.Kind.WORD) ? in.peek().text() : "";
        return switch (word) {
            case "create" -> new CreateParser(in).create();
            case "alter" -> new AlterParser(in).alter();
            case "drop" -> new DropParser(in).drop();
            case "refresh" -> new TableParser(in).refresh();
            case "truncate" -> new DropParser(in).truncate();
            case "comment" -> new AlterParser(in).comment();
            case "copy" -> new CopyParser(in).copy();
            case "backup" -> {
                in.expect("backup", "to", "stdout");
                yield new Utility.Backup();
            }
            case "restore" -> {
                in.expect("restore", "from", "stdin");
                yield new Utility.Restore();
            }
            case "declare" -> new CursorParser(in).declare();
            case "fetch", "move" -> new CursorParser(in).fetch();
            case "begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release" ->
                    transactionControl(in.take().text());
            case "set",
                    "reset",
                    "show",
                    "explain",
                    "prepare",
                    "execute",
                    "deallocate",
                    "close",
                    "vacuum",
                    "analyze",
                    "analyse",
                    "lock",
                    "discard" ->
                    utility(in.take().text());
            case "reindex" -> reindex();
            case "call" -> new RoutineParser(in).call();
            case "do" -> anonymousBlock();
            case "listen", "unlisten", "notify" -> ofChannel(in.take().text());
            case "cluster", "checkpoint", "load", "import", "security" ->
                    throw in.unsupported(in.peek().upper());
            case "select", "with" ->
                    Objects.requireNonNullElseGet(
                            new TableParser(in).selectInto(), new DmlParser(in)::plannable);
            default -> new DmlParser(in).plannable();
        };
    }

    private TransactionControl transactionControl(String word) {
        if (word.equals("savepoint")) {
            return new Savepoint(in.identifier());
        }
        if (word.equals("release")) {
            return new Release(savepointName());
        }
        if (word.equals("start")) {
            in.expect("transaction");
            return new Begin(modes(), true);
        }
        if (in.at("prepared")) {
            throw in.unsupported(word.toUpperCase(Locale.ROOT) + " PREPARED");
        }
        in.acceptAny("work", "transaction");
        return switch (word) {
            case "begin" -> new Begin(modes(), false);
            case "commit", "end" -> new Commit(chain());
            default ->
                    word.equals("rollback") && in.accept("to")
                            ? new RollbackTo(savepointName())
                            : new Rollback(chain());
        };
    }

    private String savepointName() {
        if (in.peek(1).isLabel()) {
            in.accept("savepoint");
        }
        return in.identifier();
    }

    boolean chain() {
        return !in.accept("and", "no", "chain") && in.accept("and", "chain");
    }

    private Modes modes() {
        Isolation isolation = null;
        Boolean readOnly = null;
        Boolean deferrable = null;
        while (!in.atStatementEnd()) {
            if (in.accept("isolation", "level")) {
                isolation = in.expectWords(Isolation.class);
            } else if (in.accept("read")) {
                readOnly = in.at("only");
                in.expect(readOnly ? "only" : "write");
            } else {
                deferrable = !in.accept("not");
                in.expect("deferrable");
            }
            in.accept(",");
        }
        return new Modes(isolation, readOnly, deferrable);
    }

    private Statement utility(String word) {
        return switch (word) {
            case "set" -> set();
            case "reset" -> new Reset(in.accept("all") ? null : settingName());
            case "show" -> new Show(in.accept("all") ? null : settingName());
            case "explain" -> explain();
            case "prepare" -> prepare();
            case "execute" ->
                    new Execute(
                            in.identifier(),
                            in.at("(")
                                    ? in.parenthesized(new ExpressionParser(in)::list)
                                    : List.of());
            case "deallocate" -> {
                in.accept("prepare");
                yield new Deallocate(in.accept("all") ? null : in.identifier());
            }
            case "close" -> new CloseCursor(in.accept("all") ? null : in.identifier());
            case "lock" -> lock();
            case "discard" ->
                    new Discard(
                            in.accept("temporary")
                                    ? Discard.What.TEMP
                                    : in.expectWords(Discard.What.class));
            default -> vacuum(word.equals("vacuum"));
        };
    }

    private Statement set() {
        if (in.accept("session", "characteristics")) {
            in.expect("as", "transaction");
            return new SetModes(modes(), true);
        }
        if (in.accept("constraints")) {
            List<QualifiedName> names = in.accept("all") ? List.of() : in.list(in::qualifiedName);
            boolean deferred = in.at("deferred");
            in.expect(deferred ? "deferred" : "immediate");
            return new Utility.SetConstraints(names, deferred);
        }
        boolean local = in.accept("local");
        if (!local && !in.at("session", "authorization")) {
            in.accept("session");
        }
        if (in.at("transaction", "snapshot")) {
            throw in.unsupported("SET TRANSACTION SNAPSHOT");
        }
        if (in.accept("transaction")) {
            return new SetModes(modes(), false);
        }
        boolean standardForm =
                in.at("time", "zone")
                        || in.at("session", "authorization")
                        || in.at("names")
                        || in.at("schema")
                        || in.at("role");
        String name =
                in.accept("names")
                        ? "client_encoding"
                        : in.accept("schema") ? "search_path" : settingName();
        if (!in.acceptAny("to", "=") && !standardForm) {
            throw in.syntaxError();
        }
        if (in.accept("default") || (standardForm && in.accept("local"))) {
            return new SetSetting(name, List.of(), local);
        }
        return new SetSetting(name, in.list(in::simpleValue), local);
    }

    private String settingName() {
        if (in.accept("time", "zone")) {
            return "timezone";
        }
        if (in.accept("transaction", "isolation", "level")) {
            return "transaction_isolation";
        }
        return in.accept("session", "authorization")
                ? "session_authorization"
                : String.join(".", in.dottedName());
    }

    private Statement explain() {
        List<Option> options = new ArrayList<>();
        if (in.at("(") && !in.atParenthesizedQuery()) {
            options.addAll(in.options());
        }
        int position = in.position();
        if (in.acceptAny("analyze", "analyse")) {
            options.add(new Option("analyze", List.of(), position));
        }
        if (in.accept("verbose")) {
            options.add(new Option("verbose", List.of(), position));
        }
        boolean wrapsPlannable = in.at("execute") || in.at("create") || in.at("declare");
        return new Explain(
                options,
                in.sourced(() -> wrapsPlannable ? statement() : new DmlParser(in).plannable()));
    }

    private Statement prepare() {
        if (in.at("transaction") && in.peek(1).kind() == Token.Kind.STRING) {
            throw in.unsupported("PREPARE TRANSACTION");
        }
        String name = in.identifier();
        List<TypeName> types =
                in.at("(") ? in.parenthesizedList(new TypeParser(in)::type) : List.of();
        in.expect("as");
        return new Prepare(name, types, in.sourced(new DmlParser(in)::plannable));
    }

    private Utility.OfChannel ofChannel(String word) {
        return switch (word) {
            case "listen" -> new Utility.Listen(in.identifier());
            case "unlisten" -> new Utility.Unlisten(in.accept("*") ? null : in.identifier());
            default -> new Utility.Notify(in.identifier(), in.accept(",") ? in.string() : "");
        };
    }

    private Statement anonymousBlock() {
        in.expect("do");
        String language = in.accept("language") ? in.simpleValue() : null;
        String body = in.string();
        if (language == null) {
            language = in.accept("language") ? in.simpleValue() : "plpgsql";
        }
        return switch (language) {
            case "plpgsql" -> new Utility.Do(body);
            case "sql", "c", "internal" ->
                    throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "language \"%s\" does not support inline code execution",
                            language);
            default ->
                    throw SqlError.of(
                            SqlState.UNDEFINED_OBJECT, "language \"%s\" does not exist", language);
        };
    }

    private Statement reindex() {
        in.expect("reindex");
        boolean concurrently = false;
        for (Option option : in.at("(") ? in.options() : List.<Option>of()) {
            switch (option.name()) {
                case "concurrently" ->
                        concurrently =
                                option.value() == null
                                        || TextFormat.parseBoolean(option.value()).orElse(true);
                case "verbose" -> {}
                default ->
                        throw SqlError.unsupported("REINDEX option \"%s\"", option.name())
                                .at(option.position());
            }
        }
        Reindex.Extent extent = in.expectWords(Reindex.Extent.class);
        concurrently |= in.accept("concurrently");
        boolean whole = extent == Reindex.Extent.DATABASE || extent == Reindex.Extent.SYSTEM;
        return new Reindex(
                extent, whole && in.atStatementEnd() ? null : in.qualifiedName(), concurrently);
    }

    private Statement lock() {
        in.accept("table");
        List<FromItem.Table> tables = in.list(new FromParser(in)::relation);
        LockTables.Mode mode = LockTables.Mode.ACCESS_EXCLUSIVE;
        if (in.accept("in")) {
            mode = in.expectWords(LockTables.Mode.class);
            in.expect("mode");
        }
        return new LockTables(tables, mode, in.accept("nowait"));
    }

    /// VACUUM always rewrites what it can and ANALYZE covers every column, so FULL, FREEZE and column lists ask nothing more.
    private Statement vacuum(boolean vacuum) {
        boolean analyze = !vacuum;
        boolean skipLocked = false;
        for (Option option : in.at("(") ? in.options() : List.<Option>of()) {
            switch (option.name()) {
                case "analyze", "analyse" -> analyze |= isOn(option);
                case "skip_locked" -> skipLocked = isOn(option);
                case "full",
                        "freeze",
                        "verbose",
                        "skip_database_stats",
                        "disable_page_skipping",
                        "index_cleanup",
                        "process_toast",
                        "truncate",
                        "parallel",
                        "buffer_usage_limit" -> {}
                case "only_database_stats" -> {
                    return new Utility.NoOp("VACUUM");
                }
                default ->
                        throw SqlError.unsupported("VACUUM option \"%s\"", option.name())
                                .at(option.position());
            }
        }
        in.accept("full");
        in.accept("freeze");
        in.accept("verbose");
        analyze |= in.acceptAny("analyze", "analyse");
        Supplier<Vacuum.Target> table =
                () -> new Vacuum.Target(in.qualifiedName(), in.optionalNames());
        return new Vacuum(
                vacuum, analyze, skipLocked, in.atStatementEnd() ? List.of() : in.list(table));
    }

    private static boolean isOn(Option option) {
        return option.value() == null
                || !Set.of("false", "off", "no", "0").contains(option.value());
    }
}
