package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Column definitions.
record ColumnParser(Tokens in) {

    private static final Set<String> COLUMN_CLAUSES =
            Set.of(
                    "constraint",
                    "primary",
                    "unique",
                    "check",
                    "references",
                    "not",
                    "null",
                    "default",
                    "generated",
                    "collate");

    /// Reads a column, and adds the constraints written on it to `constraints`.
    ColumnSpec column(List<ConstraintSpec> constraints) {
        Name name = in.name();
        TypeName type = new TypeParser(in).type();
        return clauses(name, type, storage(), constraints);
    }

    /// Reads what a partition says of a column, whose type is its parent's and so stands as `unknown`.
    ColumnSpec columnOptions(List<ConstraintSpec> constraints) {
        Name name = in.name();
        in.accept("with", "options");
        return clauses(name, Parser.typeName("unknown"), ColumnSpec.StorageSpec.NONE, constraints);
    }

    private ColumnSpec clauses(
            Name name,
            TypeName type,
            ColumnSpec.StorageSpec storage,
            List<ConstraintSpec> constraints) {
        Boolean notNull = null;
        Sourced<Expression> defaultValue = null;
        ColumnSpec.IdentitySpec identity = null;
        ColumnSpec.GenerationSpec generation = null;
        String collation = null;
        String notNullName = null;
        while (in.peek().isOneOf(COLUMN_CLAUSES)) {
            String constraintName = new ConstraintParser(in).constraintName();
            if (in.at("null") || in.at("not", "null")) {
                if (notNull != null && notNull != in.at("not")) {
                    throw conflictingNulls(name);
                }
                notNull = in.accept("not");
                in.expect("null");
                in.refuse("no", "inherit");
                if (notNullName != null
                        && constraintName != null
                        && !notNullName.equals(constraintName)) {
                    throw in.error(
                            "conflicting not-null constraint names \""
                                    + notNullName
                                    + "\" and \""
                                    + constraintName
                                    + "\"");
                }
                notNullName = notNull && constraintName != null ? constraintName : notNullName;
            } else if (in.at("default") || in.at("generated")) {
                if (defaultValue != null || identity != null || generation != null) {
                    throw in.error("multiple default values specified for column \"" + name + "\"");
                }
                if (in.at("default")) {
                    collation = collationAhead().orElse(collation);
                }
                defaultValue =
                        in.accept("default")
                                ? in.sourced(new ExpressionParser(in)::restricted)
                                : null;
                generation = defaultValue == null ? generation() : null;
                identity = defaultValue == null && generation == null ? identity() : null;
            } else if (in.accept("collate")) {
                collation = in.collation();
            } else {
                constraints.add(new ConstraintParser(in).columnConstraint(constraintName, name));
            }
        }
        if (identity != null && Boolean.FALSE.equals(notNull)) {
            throw conflictingNulls(name);
        }
        return new ColumnSpec(
                name,
                type,
                Boolean.TRUE.equals(notNull),
                notNullName,
                defaultValue,
                identity,
                generation,
                collation,
                storage);
    }

    /// Takes out a COLLATE that follows a default. It is the column's, though it would parse as part of the expression.
    private Optional<String> collationAhead() {
        int depth = 0;
        for (int ahead = 0; in.peek(ahead).kind() != Token.Kind.END && depth >= 0; ahead++) {
            Token token = in.peek(ahead);
            if (depth == 0 && (token.is(",") || token.is(";"))) {
                break;
            }
            if (depth == 0 && token.is("collate")) {
                return Optional.of(in.extract(ahead, this::collateClause));
            }
            depth += token.is("(") || token.is("[") || token.is("case") ? 1 : 0;
            depth -= token.is(")") || token.is("]") || token.is("end") ? 1 : 0;
        }
        return Optional.empty();
    }

    private String collateClause() {
        in.expect("collate");
        return in.collation();
    }

    private SqlError conflictingNulls(Name column) {
        return in.error("conflicting NULL/NOT NULL declarations for column \"" + column + "\"");
    }

    /// STORAGE and COMPRESSION choose among PostgreSQL's ways to store a value.
    ColumnSpec.StorageSpec storage() {
        return new ColumnSpec.StorageSpec(
                in.accept("storage")
                        ? oneOf(
                                "storage type",
                                Set.of("plain", "external", "extended", "main", "default"))
                        : null,
                in.accept("compression")
                        ? oneOf("compression method", Set.of("pglz", "lz4", "default"))
                        : null);
    }

    private String oneOf(String noun, Set<String> known) {
        String word = in.label();
        if (!known.contains(word)) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "invalid %s \"%s\"", noun, word);
        }
        return word;
    }

    private ColumnSpec.@Nullable GenerationSpec generation() {
        if (!in.at("generated", "always", "as", "(")) {
            return null;
        }
        in.expect("generated", "always", "as");
        return new ColumnSpec.GenerationSpec(
                parenthesizedExpression(), in.accept("virtual") || !in.accept("stored"));
    }

    Sourced<Expression> parenthesizedExpression() {
        return in.parenthesized(() -> in.sourced(new ExpressionParser(in)::expression));
    }

    ColumnSpec.IdentitySpec identity() {
        in.expect("generated");
        boolean always = in.accept("always");
        if (!always) {
            in.expect("by", "default");
        }

        in.expect("as", "identity");
        return new ColumnSpec.IdentitySpec(
                always, in.at("(") ? in.parenthesized(this::identityOptions) : List.of());
    }

    private List<Option> identityOptions() {
        CreateParser parser = new CreateParser(in);
        List<Option> options = new ArrayList<>();
        while (in.at(Token.Kind.WORD)) {
            options.add(
                    in.at("logged") || in.at("unlogged")
                            ? parser.persistence()
                            : parser.sequenceOption());
        }
        return options;
    }
}
