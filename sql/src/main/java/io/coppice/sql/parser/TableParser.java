package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Ddl.*;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// CREATE TABLE in all its forms.
record TableParser(Tokens in) {
    private static final Set<String> LIKE_OPTIONS =
            Keywords.words(
                    "comments compression constraints defaults generated identity indexes statistics storage");

    private static final Set<String> ENDS_SEARCH_FOR_INTO =
            Keywords.words("into from insert merge update");

    Ddl createTable(boolean orReplace, Ddl.Persistence persistence) {
        boolean ifNotExists = new CreateParser(in).ifNotExists();
        QualifiedName name = in.qualifiedName();
        Supplier<TableHead> head =
                () ->
                        new TableHead(
                                name,
                                orReplace,
                                persistence,
                                ifNotExists,
                                storageOptions(),
                                onCommit());
        if (in.at("of")) {
            throw in.unsupported("a typed table");
        }
        boolean onlyNames =
                in.at("(") && in.peek(1).isName() && (in.peek(2).is(",") || in.peek(2).is(")"));
        if (onlyNames || (!in.at("(") && !in.at("partition", "of"))) {
            List<String> columns = Name.texts(in.optionalNames());
            return createTableAs(head.get(), columns);
        }
        QualifiedName parent = in.accept("partition", "of") ? in.qualifiedName() : null;
        List<ColumnSpec> columns = new ArrayList<>();
        List<ConstraintSpec> constraints = new ArrayList<>();
        List<Like> likes = new ArrayList<>();
        if (!in.accept("(", ")") && in.accept("(")) {
            do {
                element(columns, constraints, likes, parent != null);
            } while (in.accept(","));
            in.expect(")");
        }
        PartitionOf partitionOf = parent == null ? null : new PartitionOf(parent, bound());
        if (parent != null && !likes.isEmpty()) {
            throw in.error("a partition cannot have a LIKE clause");
        }
        in.refuse("inherits");
        PartitionBy partitionBy = partitionBy();
        return new CreateTable(head.get(), columns, constraints, likes, partitionOf, partitionBy);
    }

    private void element(
            List<ColumnSpec> columns,
            List<ConstraintSpec> constraints,
            List<Like> likes,
            boolean ofPartition) {
        ConstraintParser parser = new ConstraintParser(in);
        if (in.accept("like")) {
            likes.add(like(columns.size()));
        } else if (parser.atTableConstraint()) {
            constraints.add(parser.tableConstraint().constraint());
        } else if (ofPartition) {
            columns.add(new ColumnParser(in).columnOptions(constraints));
        } else {
            columns.add(new ColumnParser(in).column(constraints));
        }
    }

    private Like like(int columnsBefore) {
        QualifiedName table = in.qualifiedName();
        Set<String> including = new TreeSet<>();
        while (in.at("including") || in.at("excluding")) {
            boolean include = in.take().is("including");
            if (!in.at("all") && !in.peek().isOneOf(LIKE_OPTIONS)) {
                throw in.syntaxError();
            }
            Set<String> named = in.accept("all") ? LIKE_OPTIONS : Set.of(in.label());
            if (include) {
                including.addAll(named);
            } else {
                including.removeAll(named);
            }
        }
        return new Like(table, columnsBefore, including);
    }

    /// Null unless the statement is `SELECT ... INTO table ...`, an older form of CREATE TABLE AS.
    @Nullable Statement selectInto() {
        int ahead = 0;
        while (!in.peek(ahead).isOneOf(ENDS_SEARCH_FOR_INTO)
                && !in.peek(ahead).is(";")
                && in.peek(ahead).kind() != Token.Kind.END) {
            boolean isLabel = in.peek(ahead).is("as") || in.peek(ahead).is(".");
            ahead =
                    in.peek(ahead).is("(")
                            ? in.skipParentheses(ahead)
                            : ahead + (isLabel && in.peek(ahead + 1).isLabel() ? 2 : 1);
        }
        if (!in.peek(ahead).is("into")) {
            return null;
        }
        TableHead head =
                in.extract(
                        ahead,
                        () -> {
                            in.expect("into");
                            Ddl.Persistence persistence = new CreateParser(in).persistenceOfNew();
                            in.accept("table");
                            return new TableHead(
                                    in.qualifiedName(),
                                    false,
                                    persistence,
                                    false,
                                    List.of(),
                                    OnCommit.PRESERVE_ROWS);
                        });
        return new CreateTableAs(head, List.of(), in.sourced(new QueryParser(in)::query), true);
    }

    Ddl createMaterializedView() {
        boolean ifNotExists = new CreateParser(in).ifNotExists();
        QualifiedName name = in.qualifiedName();
        List<String> columns = Name.texts(in.optionalNames());
        TableHead head =
                new TableHead(
                        name,
                        false,
                        Ddl.Persistence.PERMANENT,
                        ifNotExists,
                        storageOptions(),
                        OnCommit.PRESERVE_ROWS);
        in.refuse("tablespace");
        return new Ddl.CreateMaterializedView(createTableAs(head, columns));
    }

    Ddl refresh() {
        in.expect("refresh", "materialized", "view");
        boolean concurrently = in.accept("concurrently");
        return new Ddl.Refresh(in.qualifiedName(), concurrently, withData());
    }

    private boolean withData() {
        return in.accept("with", "data") || !in.accept("with", "no", "data");
    }

    private CreateTableAs createTableAs(TableHead head, List<String> columns) {
        in.expect("as");
        in.refuse("execute");
        Sourced<Query> query = in.sourced(new QueryParser(in)::query);
        return new CreateTableAs(head, columns, query, withData());
    }

    private List<Option> storageOptions() {
        if (in.at("using")) {
            throw in.unsupported("a table access method");
        }
        return !in.accept("without", "oids") && in.accept("with") ? in.options() : List.of();
    }

    private OnCommit onCommit() {
        OnCommit action =
                in.accept("on", "commit") ? in.expectWords(OnCommit.class) : OnCommit.PRESERVE_ROWS;
        in.refuse("tablespace");
        return action;
    }

    private @Nullable PartitionBy partitionBy() {
        if (!in.accept("partition", "by")) {
            return null;
        }
        PartitionBy.Strategy strategy = in.acceptWords(PartitionBy.Strategy.class);
        if (strategy == null) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "unrecognized partitioning strategy \"%s\"",
                    in.identifier());
        }
        return new PartitionBy(strategy, in.parenthesizedList(this::partitionKey));
    }

    private Ddl.IndexElement partitionKey() {
        Ddl.IndexElement key = new CreateParser(in).indexElement();
        if (key.descending() || key.nullsFirst()) {
            throw in.error("a partition key cannot have an order");
        }
        return key;
    }

    BoundSpec bound() {
        if (in.accept("default")) {
            return new BoundSpec.Default();
        }
        in.expect("for", "values");
        if (in.accept("with")) {
            return modulus();
        }
        ExpressionParser expressions = new ExpressionParser(in);
        if (in.accept("in")) {
            return new BoundSpec.In(in.parenthesized(expressions::list));
        }
        in.expect("from");
        List<Expression> from = in.parenthesized(expressions::list);
        in.expect("to");
        return new BoundSpec.FromTo(from, in.parenthesized(expressions::list));
    }

    private BoundSpec modulus() {
        Map<String, Integer> given = new HashMap<>();
        in.expect("(");
        do {
            String name = in.identifier();
            if (!name.equals("modulus") && !name.equals("remainder")) {
                throw in.error("unrecognized hash partition bound specification \"" + name + "\"");
            }
            long value = in.at(Token.Kind.INTEGER) ? in.signedInteger() : -1;
            if (value < 0 || value > Integer.MAX_VALUE) {
                throw in.syntaxError();
            }
            if (given.put(name, (int) value) != null) {
                throw SqlError.of(
                        SqlState.DUPLICATE_OBJECT,
                        "%s for hash partition provided more than once",
                        name);
            }
        } while (in.accept(","));
        in.expect(")");
        Integer modulus = given.get("modulus");
        Integer remainder = given.get("remainder");
        if (modulus == null || remainder == null) {
            throw in.error(
                    (modulus == null ? "modulus" : "remainder")
                            + " for hash partition must be specified");
        }
        return new BoundSpec.Modulus(modulus, remainder);
    }
}
