package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.DomainAction;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What follows the name in the CREATE and ALTER of domains and composite types.
record UserTypeParser(Tokens in) {
    private static final Set<String> DOMAIN_CLAUSES =
            Keywords.words(
                    "constraint not null check default collate primary unique references generated deferrable initially enforced");

    Ddl createDomain(QualifiedName name) {
        in.accept("as");
        TypeName type = new TypeParser(in).type();
        String collation = null;
        Expression defaultValue = null;
        boolean nullable = false;
        List<DomainAction.Add> constraints = new ArrayList<>();
        while (in.peek().isOneOf(DOMAIN_CLAUSES)) {
            String constraint = constraintName();
            if (in.accept("collate")) {
                collation = in.collation();
            } else if (in.accept("null")) {
                nullable = true;
            } else if (in.at("default") && defaultValue != null) {
                throw in.error("multiple default expressions");
            } else if (in.accept("default")) {
                defaultValue = new ExpressionParser(in).restricted();
            } else {
                constraints.add(new DomainAction.Add(constraint, condition(), false));
            }
        }
        long notNulls = constraints.stream().filter(each -> each.condition() == null).count();
        if (nullable && notNulls > 0) {
            throw in.error("conflicting NULL/NOT NULL constraints");
        }
        if (notNulls > 1) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION, "redundant NOT NULL constraint definition");
        }
        return new Ddl.CreateDomain(name, type, collation, defaultValue, constraints);
    }

    private @Nullable String constraintName() {
        return in.accept("constraint") ? in.identifier() : null;
    }

    /// Null for NOT NULL.
    private @Nullable Expression condition() {
        Expression condition =
                in.accept("check") ? new ColumnParser(in).parenthesizedExpression().node() : null;
        if (condition == null && !in.accept("not", "null")) {
            throw impossibleConstraint();
        }
        if (in.at("no", "inherit")) {
            throw SqlError.of(
                            SqlState.INVALID_OBJECT_DEFINITION,
                            "constraints for domains cannot be marked NO INHERIT")
                    .at(in.position());
        }
        return condition;
    }

    private SqlError impossibleConstraint() {
        if (in.at("unique") || in.at("primary") || in.at("references")) {
            String kind =
                    in.at("unique") ? "unique" : in.at("primary") ? "primary key" : "foreign key";
            return in.error(kind + " constraints not possible for domains");
        }
        if (in.at("enforced") || in.at("not", "enforced")) {
            return SqlError.of(
                            SqlState.INVALID_OBJECT_DEFINITION,
                            "specifying constraint enforceability not supported for domains")
                    .at(in.position());
        }
        return in.peek().isOneOf(DOMAIN_CLAUSES)
                ? in.unsupported("this clause of a domain")
                : in.syntaxError();
    }

    DomainAction domainAction() {
        if (in.accept("set", "default")) {
            return new DomainAction.Default(new ExpressionParser(in).expression());
        }
        if (in.accept("drop", "default")) {
            return new DomainAction.Default(null);
        }
        if (in.accept("set", "not", "null")) {
            return new DomainAction.Add(null, null, false);
        }
        if (in.accept("drop", "not", "null")) {
            return new DomainAction.DropNotNull();
        }
        if (in.accept("validate", "constraint")) {
            return new DomainAction.Validate(in.identifier());
        }
        if (in.accept("rename", "constraint")) {
            String name = in.identifier();
            in.expect("to");
            return new DomainAction.Rename(name, in.identifier());
        }
        if (in.accept("drop", "constraint")) {
            boolean ifExists = in.accept("if", "exists");
            DomainAction drop = new DomainAction.Drop(in.identifier(), ifExists);
            new DropParser(in).cascade();
            return drop;
        }
        in.expect("add");
        String name = constraintName();
        Expression condition = condition();
        if (condition == null) {
            in.refuse("not", "valid");
        }
        in.refuse("deferrable");
        in.refuse("enforced");
        in.refuse("not", "enforced");
        return new DomainAction.Add(name, condition, in.accept("not", "valid"));
    }

    List<ColumnSpec> attributes() {
        return in.accept("(", ")") ? List.of() : in.parenthesizedList(this::attribute);
    }

    private ColumnSpec attribute() {
        Name name = in.name();
        TypeName type = new TypeParser(in).type();
        return new ColumnSpec(
                name,
                type,
                false,
                null,
                null,
                null,
                null,
                in.accept("collate") ? in.collation() : null,
                ColumnSpec.StorageSpec.NONE);
    }

    /// CASCADE is for typed tables, which do not exist, and for what depends on a dropped attribute.
    AlterAction attributeAction() {
        if (in.accept("drop", "attribute")) {
            boolean ifExists = in.accept("if", "exists");
            return new AlterAction.DropColumn(in.name(), ifExists, new DropParser(in).cascade());
        }
        AlterAction action;
        if (in.accept("add", "attribute")) {
            action = new AlterAction.AddColumn(attribute(), List.of(), false);
        } else if (in.accept("rename", "attribute")) {
            Name name = in.name();
            in.expect("to");
            action = new AlterAction.RenameColumn(name, in.identifier());
        } else {
            in.expect("alter", "attribute");
            Name name = in.name();
            in.accept("set", "data");
            in.expect("type");
            action = new AlterAction.SetType(name, new TypeParser(in).type(), null, null);
            in.refuse("collate");
        }
        new DropParser(in).cascade();
        return action;
    }
}
