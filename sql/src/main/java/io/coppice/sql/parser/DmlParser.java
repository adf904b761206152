package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Plannable.*;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import io.coppice.sql.ast.With;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// INSERT, UPDATE, DELETE and MERGE.
record DmlParser(Tokens in) {
    private static final int MAX_PATH_STEPS = 100;

    Plannable plannable() {
        QueryParser queries = new QueryParser(in);
        With with = queries.with();
        if (in.accept("insert")) {
            return insert(with);
        }
        if (in.accept("update")) {
            return new Update(
                    with,
                    target(),
                    assignments(),
                    new FromParser(in).after("from"),
                    where(),
                    currentOf(),
                    returning());
        }
        if (in.accept("delete")) {
            in.expect("from");
            return new Delete(
                    with,
                    target(),
                    new FromParser(in).after("using"),
                    where(),
                    currentOf(),
                    returning());
        }
        return in.accept("merge") ? merge(with) : queries.queryAfter(with);
    }

    private Insert insert(With with) {
        in.expect("into");
        QualifiedName table = in.qualifiedName();
        FromItem.Table target = new FromItem.Table(table, false, in.accept("as") ? alias() : null);
        List<ColumnTarget> columns = in.atParenthesizedQuery() ? List.of() : columnTargets();
        Overriding overriding = overriding();
        Query source = in.accept("default", "values") ? null : new QueryParser(in).query();
        return new Insert(with, target, columns, overriding, source, onConflict(), returning());
    }

    private Overriding overriding() {
        return in.accept("overriding", "system", "value")
                ? Overriding.SYSTEM_VALUE
                : in.accept("overriding", "user", "value")
                        ? Overriding.USER_VALUE
                        : Overriding.NOTHING;
    }

    private @Nullable OnConflict onConflict() {
        int position = in.position();
        if (!in.accept("on", "conflict")) {
            return null;
        }
        List<Expression> keys = in.at("(") ? in.parenthesized(expressions()::list) : List.of();
        Expression predicate = keys.isEmpty() ? null : expressions().after("where");
        String constraint =
                keys.isEmpty() && in.accept("on", "constraint") ? in.identifier() : null;
        if (in.accept("do", "nothing")) {
            return new OnConflict(keys, predicate, constraint, List.of(), null, position);
        }
        in.expect("do", "update");
        return new OnConflict(
                keys, predicate, constraint, assignments(), expressions().after("where"), position);
    }

    private Merge merge(With with) {
        if (with.recursive()) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "WITH RECURSIVE is not supported for MERGE statement");
        }
        in.expect("into");
        FromItem.Table target = target();
        in.expect("using");
        FromItem source = new FromParser(in).item();
        in.expect("on");
        Expression on = expressions().expression();
        List<MergeClause> clauses = new ArrayList<>();
        do {
            clauses.add(mergeClause());
        } while (in.at("when"));
        return new Merge(with, target, source, on, clauses, returning());
    }

    private MergeClause mergeClause() {
        in.expect("when");
        MergeClause.Match match = in.acceptWords(MergeClause.Match.class);
        if (match == null) {
            in.expect("not", "matched");
            match = MergeClause.Match.NOT_MATCHED_BY_TARGET;
        }
        Expression condition = expressions().after("and");
        in.expect("then");
        return new MergeClause(
                match, condition, mergeAction(match != MergeClause.Match.NOT_MATCHED_BY_TARGET));
    }

    private MergeAction mergeAction(boolean hasTargetRow) {
        if (in.accept("do", "nothing")) {
            return new MergeAction.DoNothing();
        }
        if (hasTargetRow) {
            if (in.accept("delete")) {
                return new MergeAction.DeleteRow();
            }
            in.expect("update");
            return new MergeAction.UpdateRow(assignments());
        }
        in.expect("insert");
        List<ColumnTarget> targets = columnTargets();
        if (!targets.stream().allMatch(ColumnTarget::isWhole)) {
            throw in.unsupported("inserting part of a column in MERGE");
        }
        List<Name> columns = targets.stream().map(ColumnTarget::column).toList();
        Overriding overriding = overriding();
        if (in.accept("default", "values")) {
            return new MergeAction.InsertRow(columns, overriding, List.of());
        }
        in.expect("values");
        return new MergeAction.InsertRow(
                columns, overriding, in.parenthesized(expressions()::list));
    }

    private FromItem.Table target() {
        FromItem.Table table = new FromParser(in).relation();
        boolean aliased = in.accept("as") || (in.peek().isName() && !in.at("set"));
        return new FromItem.Table(table.name(), table.only(), aliased ? alias() : null);
    }

    private FromItem.Alias alias() {
        return new FromItem.Alias(in.identifier(), List.of(), List.of());
    }

    private List<Assignment> assignments() {
        in.expect("set");
        return in.list(
                () -> {
                    boolean multiple = in.at("(");
                    List<ColumnTarget> columns =
                            multiple ? columnTargets() : List.of(columnTarget());
                    in.expect("=");
                    return new Assignment(columns, multiple, expressions().expression());
                });
    }

    private List<ColumnTarget> columnTargets() {
        return in.at("(") ? in.parenthesizedList(this::columnTarget) : List.of();
    }

    private ColumnTarget columnTarget() {
        return new ColumnTarget(in.name(), path());
    }

    /// The fields and subscripts that lead to a part of what is assigned.
    List<ColumnTarget.Step> path() {
        List<ColumnTarget.Step> path = new ArrayList<>();
        while (in.at(".") || in.at("[")) {
            path.add(in.accept(".") ? attribute() : subscripts());
            if (path.size() > MAX_PATH_STEPS) {
                throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "statement is nested too deeply")
                        .at(in.position());
            }
        }
        return path;
    }

    private ColumnTarget.Step attribute() {
        int position = in.position();
        return new ColumnTarget.Attribute(new Name(in.label(), position));
    }

    /// A subscript without a colon, among others that have one, is a range from 1.
    private ColumnTarget.Step subscripts() {
        List<Expression> indexes = new ArrayList<>();
        List<ColumnTarget.Range> ranges = new ArrayList<>();
        while (in.at("[")) {
            ranges.add(in.enclosed("[", "]", true, () -> range(indexes)));
        }
        return indexes.size() == ranges.size()
                ? new ColumnTarget.Subscripts(indexes)
                : new ColumnTarget.Slices(ranges);
    }

    /// Adds it to `indexes` too, if it has no colon.
    private ColumnTarget.Range range(List<Expression> indexes) {
        Expression first = in.at(":") ? null : expressions().expression();
        if (first != null && !in.at(":")) {
            indexes.add(first);
            return new ColumnTarget.Range(
                    new Expression.Literal(Expression.Literal.Kind.INTEGER, "1", first.position()),
                    first);
        }
        in.expect(":");
        return new ColumnTarget.Range(first, in.at("]") ? null : expressions().expression());
    }

    private @Nullable Expression where() {
        return in.at("where", "current", "of") ? null : expressions().after("where");
    }

    private @Nullable Name currentOf() {
        return in.accept("where", "current", "of") ? in.name() : null;
    }

    private List<SelectItem> returning() {
        in.refuse("returning", "with");
        return in.accept("returning") ? new QueryParser(in).selectItems() : List.of();
    }

    private ExpressionParser expressions() {
        return new ExpressionParser(in);
    }
}
