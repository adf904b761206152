package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Ddl.*;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.RoleName;
import io.coppice.sql.ast.SortItem;
import io.coppice.sql.ast.Sourced;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/// The CREATE statements other than CREATE TABLE.
record CreateParser(Tokens in) {
    Ddl create() {
        in.expect("create");
        boolean orReplace = in.accept("or", "replace");
        Ddl.Persistence persistence = persistenceOfNew();
        if (in.acceptAny("global", "local")) {
            throw in.syntaxError();
        }
        boolean temporary = persistence == Ddl.Persistence.TEMPORARY;
        if (in.accept("table")) {
            return new TableParser(in).createTable(orReplace, persistence);
        }
        if (persistence == Ddl.Persistence.UNLOGGED && !in.at("sequence")) {
            throw in.at("materialized", "view")
                    ? SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED, "materialized views cannot be unlogged")
                    : in.syntaxError();
        }
        if (in.at("view") || in.at("recursive", "view")) {
            return new ViewParser(in).create(orReplace, temporary);
        }
        if (!orReplace && in.accept("sequence")) {
            boolean ifNotExists = ifNotExists();
            return new CreateSequence(
                    in.qualifiedName(), persistence, ifNotExists, sequenceOptions());
        }
        if (orReplace || temporary) {
            throw new DropParser(in).unknownObject("CREATE");
        }
        if (in.accept("extension")) {
            return new ExtensionParser(in).create();
        }
        boolean unique = in.at("unique", "index") && in.accept("unique");
        return switch (new DropParser(in).objectKind("CREATE")) {
            case INDEX -> index(unique);
            case PROJECTION -> projection();
            case MATERIALIZED_VIEW -> new TableParser(in).createMaterializedView();
            case DATABASE -> new DatabaseParser(in).create();
            case SCHEMA -> schema();
            case TYPE -> type();
            case DOMAIN -> new UserTypeParser(in).createDomain(in.qualifiedName());
            case TABLE, VIEW, SEQUENCE, COLUMN, CONSTRAINT -> throw in.syntaxError();
        };
    }

    Ddl.Persistence persistenceOfNew() {
        if (in.peek(1).isOneOf(Set.of("temporary", "temp"))) {
            in.acceptAny("global", "local");
        }
        if (in.acceptAny("temporary", "temp")) {
            return Ddl.Persistence.TEMPORARY;
        }
        return in.accept("unlogged") ? Ddl.Persistence.UNLOGGED : Ddl.Persistence.PERMANENT;
    }

    boolean ifNotExists() {
        return in.accept("if", "not", "exists");
    }

    private Ddl index(boolean unique) {
        boolean concurrently = in.accept("concurrently");
        boolean ifNotExists = ifNotExists();
        String name = in.at("on") && !ifNotExists ? null : in.identifier();
        in.expect("on");
        FromItem.Table table = new FromParser(in).relation();
        String method = in.accept("using") ? in.identifier() : "btree";
        List<IndexElement> keys = in.parenthesizedList(this::indexElement);
        List<Name> include = in.accept("include") ? in.parenthesizedList(in::name) : List.of();
        boolean nullsNotDistinct = nullsNotDistinct();
        List<Option> options = in.accept("with") ? in.options() : List.of();
        in.refuse("tablespace");
        Sourced<Expression> where =
                in.accept("where") ? in.sourced(new ExpressionParser(in)::expression) : null;
        return new CreateIndex(
                name,
                table.name(),
                table.only(),
                unique,
                concurrently,
                ifNotExists,
                method,
                keys,
                include,
                nullsNotDistinct,
                options,
                where);
    }

    boolean nullsNotDistinct() {
        return !in.accept("nulls", "distinct") && in.accept("nulls", "not", "distinct");
    }

    IndexElement indexElement() {
        ExpressionParser expressions = new ExpressionParser(in);
        Sourced<Expression> key =
                in.at("(")
                        ? in.parenthesized(() -> in.sourced(expressions::expression))
                        : in.sourced(new PrimaryParser(in)::primary);
        String collation = null;
        if (key.node() instanceof Expression.Collate(var operand, var inside, _)) {
            key = new Sourced<>(operand, key.text());
            collation = inside;
        }
        collation = in.accept("collate") ? in.collation() : collation;
        String operatorClass = in.peek().isName() && !in.at("nulls") ? operatorClass() : null;
        SortItem order = expressions.direction(key.node());
        return new IndexElement(
                key, collation, operatorClass, order.descending(), order.nullsFirst());
    }

    /// Those of `pg_catalog` go by their bare names.
    private String operatorClass() {
        QualifiedName name = in.qualifiedName();
        if (in.at("(")) {
            throw in.unsupported("an operator class with options");
        }
        return name.schema() == null || name.schema().equals("pg_catalog")
                ? name.name()
                : name.schema() + "." + name.name();
    }

    private Ddl projection() {
        boolean ifNotExists = ifNotExists();
        String name = in.identifier();
        in.expect("on");
        QualifiedName table = in.qualifiedName();
        if (in.at("(") && in.peek(in.skipParentheses(0)).is("group")) {
            Supplier<Sourced<Expression>> expression =
                    () -> in.sourced(new ExpressionParser(in)::expression);
            List<Sourced<Expression>> aggregates = in.parenthesizedList(expression);
            in.expect("group", "by");
            return new CreateProjection(
                    name,
                    table,
                    ifNotExists,
                    List.of(),
                    List.of(),
                    aggregates,
                    in.at("(") ? in.parenthesizedList(expression) : in.list(expression));
        }
        List<Name> columns = in.parenthesizedList(in::name);
        in.expect("order", "by");
        return new CreateProjection(
                name,
                table,
                ifNotExists,
                columns,
                in.at("(") ? in.optionalNames() : in.list(in::name),
                List.of(),
                List.of());
    }

    private Ddl schema() {
        boolean ifNotExists = ifNotExists();
        String name = in.at("authorization") ? null : in.identifier();
        RoleName owner = in.accept("authorization") ? new AccessParser(in).role() : null;
        if (in.at("create") || in.at("grant")) {
            throw in.unsupported("CREATE SCHEMA with statements inside it");
        }
        return new CreateSchema(name, ifNotExists, owner);
    }

    private Ddl type() {
        QualifiedName name = in.qualifiedName();
        if (in.at("as", "(")) {
            in.expect("as");
            return new Ddl.CreateComposite(name, new UserTypeParser(in).attributes());
        }
        if (!in.accept("as", "enum")) {
            throw in.unsupported("CREATE TYPE other than of an enum or a composite type");
        }
        return new CreateEnum(
                name, in.accept("(", ")") ? List.of() : in.parenthesizedList(in::string));
    }

    List<Option> sequenceOptions() {
        List<Option> options = new ArrayList<>();
        while (in.at(Token.Kind.WORD)) {
            options.add(sequenceOption());
        }
        return options;
    }

    /// LOGGED or UNLOGGED, as an option of a sequence.
    Option persistence() {
        Token word = in.take();
        return new Option(
                "unlogged", List.of(String.valueOf(word.is("unlogged"))), word.position());
    }

    Option sequenceOption() {
        int position = in.position();
        if (in.accept("as")) {
            return new Option(
                    "as", List.of(in.sourced(new TypeParser(in)::simpleType).text()), position);
        }
        if (in.accept("sequence", "name")) {
            return new Option("sequence_name", in.dottedName(), position);
        }
        if (in.accept("owned", "by")) {
            return new Option(
                    "owned_by", in.accept("none") ? List.of() : in.dottedName(), position);
        }
        boolean negated = in.accept("no");
        if (in.accept("cycle")) {
            return new Option("cycle", List.of(String.valueOf(!negated)), position);
        }
        if (!in.peek()
                .isOneOf(
                        negated
                                ? Set.of("minvalue", "maxvalue")
                                : Set.of(
                                        "increment",
                                        "minvalue",
                                        "maxvalue",
                                        "start",
                                        "restart",
                                        "cache"))) {
            throw in.syntaxError();
        }
        String name = in.label();
        boolean bare =
                negated
                        || (!in.acceptAny("by", "with")
                                && name.equals("restart")
                                && !in.at(Token.Kind.INTEGER));
        return new Option(
                name, bare ? List.of() : List.of(Long.toString(in.signedInteger())), position);
    }
}
