package io.coppice.planner.definition;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Term;
import io.coppice.catalog.print.Literals;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.BindTrace;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.ColumnSource;
import io.coppice.planner.bind.Field;
import io.coppice.planner.bind.RangeVariable;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.JsonForm;
import io.coppice.sql.ast.Piece;
import io.coppice.sql.ast.Query;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Writes a bound expression into a definition, in the form that PostgreSQL prints.
record ExpressionWriter(DefinitionBuilder out) {
    /// Writes an expression without the cast that its place implies. A quoted literal always shows its type.
    void write(Expression expression) {
        ConditionWriter conditions = new ConditionWriter(this);
        switch (expression) {
            case Expression.Literal literal -> literal(literal, null);
            case Expression.ColumnRef _, Expression.Star _ -> reference(expression);
            case Expression.Operator operator -> conditions.operator(operator, true);
            case Expression.And and -> conditions.connective(and);
            case Expression.Or or -> conditions.connective(or);
            case Expression.Not not ->
                    conditions.not(() -> operand(not.operand(), Parentheses.Parent.NOT));
            case Expression.Is test -> conditions.test(test);
            case Expression.IsDistinct test -> conditions.distinct(test);
            case Expression.Between between -> conditions.between(between);
            case Expression.InList in -> conditions.inList(in);
            case Expression.QuantifiedArray quantified -> conditions.quantified(quantified);
            case Expression.QuantifiedQuery quantified -> conditions.quantified(quantified);
            case Expression.Exists exists -> subquery("(EXISTS (", exists.query(), "))");
            case Expression.ScalarQuery scalar -> subquery("(", scalar.query(), ")");
            case Expression.ArrayQuery array -> subquery("ARRAY(", array.query(), ")");
            case Expression.Case choice -> caseOf(choice);
            case Expression.Choice choice ->
                    arguments(choice.kind() + "(", choice.arguments(), ")");
            case Expression.Cast cast -> cast(cast);
            case Expression.Collate collate ->
                    loosely(
                            () -> {
                                operand(collate.operand(), Parentheses.Parent.OTHER);
                                out.words(" COLLATE ");
                                out.name(collate.collation());
                            });
            case Expression.Call call -> new CallWriter(this).call(call);
            case Expression.NamedArgument named -> {
                out.name(named.name());
                out.words(" => ");
                converted(named.value());
            }
            case Expression.Keyword(_, Expression.Json(JsonForm.Lookup lookup, _), _, _) ->
                    new JsonLookupWriter(this, out).write(lookup);
            case Expression.Keyword form -> spelling(form.spelling());
            case Expression.Json _ ->
                    throw new IllegalArgumentException("a JSON form is written by its spelling");
            case Expression.Grouping grouping -> arguments("GROUPING(", grouping.arguments(), ")");
            case Expression.ArrayConstructor array -> arguments("ARRAY[", array.elements(), "]");
            case Expression.RowConstructor row -> row(row);
            case Expression.Subscript subscript -> {
                container(subscript.operand());
                out.words("[");
                write(subscript.index());
                out.words("]");
            }
            case Expression.Slice slice -> slice(slice);
            case Expression.Parenthesized inner -> write(inner.operand());
            case Expression.FieldSelection selection ->
                    field(selection.operand(), selection.field());
            case Expression.VariantPath path -> path(path, path.steps().size(), false);
            case Expression.Parameter parameter -> out.argument(parameter.number());
            case Expression.Default _ -> out.words("DEFAULT");
        }
    }

    /// Writes an expression with the cast that its place implies, if any.
    void converted(Expression expression) {
        SqlType target = impliedCast(expression);
        if (target == null) {
            write(expression);
        } else {
            cast(expression, target);
        }
    }

    @Nullable SqlType impliedCast(Expression expression) {
        SqlType converted =
                out.trace.conversionOf(expression).map(BindTrace.Conversion::target).orElse(null);
        if (converted instanceof DomainType) {
            return converted;
        }
        SqlType own = out.trace.typeOf(expression);
        if (converted == null
                || own.kind() == TypeKind.UNKNOWN
                || converted.kind() == TypeKind.RECORD) {
            return null;
        }
        return converted.equals(own.withoutModifier()) ? null : converted;
    }

    void operand(Expression operand, Parentheses.Parent parent) {
        out.enclosed(false, Parentheses.areNeeded(operand, parent), false, () -> write(operand));
    }

    /// In parentheses, unless printed prettily.
    void loosely(Runnable content) {
        out.enclosed(true, false, true, content);
    }

    void arguments(String before, List<Expression> arguments, String after) {
        out.words(before);
        out.list(arguments, ", ", this::converted);
        out.words(after);
    }

    void subquery(String before, Query query, String after) {
        out.words(before);
        new QueryWriter(out, List.of(), false).write(query);
        out.words(after);
    }

    void spelling(List<Piece> pieces) {
        for (Piece piece : pieces) {
            switch (piece) {
                case Piece.Words(var text) -> out.words(text);
                case Piece.Type(var name) -> out.type(out.names.type(name));
                case Piece.Rows(var query) -> subquery("", query, "");
                case Piece.Value(var value) -> {
                    if (pieces.getFirst().equals(new Piece.Words("("))) {
                        operand(value, Parentheses.Parent.OTHER);
                    } else {
                        write(value);
                    }
                }
            }
        }
    }

    /// @param declared the type to show, where that has a modifier or is the one of a cast
    void literal(Expression.Literal literal, @Nullable SqlType declared) {
        Expr.Constant constant = constantOf(literal);
        out.value(constant);
        if (declared != null && !declared.equals(constant.type())) {
            out.words("::");
            out.type(declared);
        } else if (!Literals.isSelfTyped(constant)) {
            out.words("::");
            out.type(constant.type());
        }
    }

    Expr.Constant constantOf(Expression.Literal literal) {
        return switch (literal.kind()) {
            case INTEGER, DECIMAL -> Binder.number(literal);
            case BOOLEAN -> new Expr.Constant(SqlType.BOOL, literal.text().equals("true"));
            case NULL, STRING ->
                    out.trace
                            .conversionOf(literal)
                            .map(BindTrace.Conversion::constant)
                            .filter(ExpressionWriter::isShown)
                            .orElse(unknownConstant(literal));
        };
    }

    private static Expr.Constant unknownConstant(Expression.Literal literal) {
        return new Expr.Constant(
                SqlType.UNKNOWN,
                literal.kind() == Expression.Literal.Kind.NULL ? null : Bytes.of(literal.text()));
    }

    private static boolean isShown(Expr.Constant constant) {
        return constant.type().kind() != TypeKind.RECORD || constant.type().isUserDefined();
    }

    private void cast(Expression.Cast cast) {

        explicitCast(
                out.trace.builtInCasts.getOrDefault(cast, cast.operand()),
                out.names.type(cast.type()));
    }

    void explicitCast(Expression operand, SqlType target) {
        switch (operand) {
            case Expression.Star row
                    when target.equals(SqlType.RECORD) || target.equals(out.trace.typeOf(row)) ->
                    item(row);
            case Expression.RowConstructor row when target instanceof CompositeType -> row(row);
            case Expression.ArrayConstructor array when target instanceof DomainType -> {
                loosely(() -> explicitCast(array, target.base()));
                out.words("::");
                out.type(target);
            }
            case Expression.Literal literal
                    when !(target instanceof DomainType)
                            && constantOf(literal)
                                    .type()
                                    .withoutModifier()
                                    .equals(target.withoutModifier()) ->
                    literal(literal, target);
            case Expression.ArrayConstructor array when target.element() != null -> {
                write(array);
                if (array.elements().isEmpty()
                        || target.hasModifier()
                        || array.elements().getFirst() instanceof Expression.ArrayConstructor) {
                    out.words("::");
                    out.type(target);
                }
            }
            case Expression.VariantPath path -> {
                out.words("(");
                path(path, path.steps().size(), TypeCategory.of(target) == TypeCategory.STRING);
                out.words(")::");
                out.type(target);
            }
            default -> {
                if (!out.trace.typeOf(operand).equals(target)) {
                    cast(operand, target);
                } else {
                    out.enclosed(
                            false,
                            Parentheses.areNeeded(operand, Parentheses.Parent.OTHER),
                            false,
                            () -> write(operand));
                }
            }
        }
    }

    void cast(Expression operand, SqlType target) {
        if (Functions.castsThroughText(out.trace.typeOf(operand), target)
                && !out.trace.castByUser.contains(out.trace.values.get(operand))) {
            out.add(new Term.ThroughText());
        }
        loosely(() -> operand(operand, Parentheses.Parent.OTHER));
        out.words("::");
        out.type(target);
    }

    private void reference(Expression reference) {
        Expression meant = out.trace.meanings.get(reference);
        if (meant != null) {
            write(meant);
            return;
        }
        RangeVariable row = out.trace.wholeRows.get(reference);
        if (row == null) {
            Field column = out.trace.columns.get(reference);
            if (column == null) {
                throw SqlError.of(SqlState.INVALID_COLUMN_REFERENCE, "a column cannot be used here")
                        .at(reference.position());
            }
            column(column, List.of());
            return;
        }
        FromItem item = itemOf(row);
        Optional<Integer> range =
                item != null
                        ? Optional.of(out.ranges.numberOf(item))
                        : out.ranges.usingAliasNamed(row.name());
        if (range.isPresent()) {
            out.add(new Term.RangeRef(range.get()));
            out.words(".*");
        } else {
            out.words("ROW(");
            out.list(row.columns(), ", ", column -> column(column, List.of()));
            out.words(")");
        }
    }

    /// Null for the alias of USING, and for the table whose definition is being written.
    private @Nullable FromItem itemOf(RangeVariable row) {
        List<Field> fields = Lists.concat(row.columns(), row.hidden());
        return !fields.isEmpty()
                        && fields.getFirst().source() instanceof ColumnSource.Item(var item, _)
                        && requireNonNull(out.trace.ranges.get(item)).name().equals(row.name())
                ? item
                : null;
    }

    /// @param rivals the names of outputs that it must not be taken for
    void column(Field column, List<String> rivals) {
        switch (column.source()) {
            case ColumnSource.Item source when source.place() >= 0 ->
                    out.add(out.ranges.column(source, rivals));
            case ColumnSource.Item(var item, _) -> {
                if (out.ranges.qualifies() || rivals.contains(column.name())) {
                    out.add(new Term.RangeRef(out.ranges.numberOf(item)));
                    out.words(".");
                }
                out.name(column.name());
            }
            case ColumnSource.Version(var qualifier, var source) -> {
                out.words(qualifier + ".");
                out.add(out.ranges.bareColumn(source));
            }
            case ColumnSource.Merged _ when goesByName(column, rivals) -> out.name(column.name());
            case ColumnSource.Merged(var sides, var type) -> {
                out.words(sides.size() == 1 ? "(" : "COALESCE(");
                out.list(sides, ", ", side -> column(side, rivals));
                out.words(")");
                if (sides.size() == 1) {
                    out.words("::");
                    out.type(type);
                }
            }
            case null -> {
                if (out.ranges.inQuery()) {
                    out.name(column.name());
                } else {
                    out.add(Term.ColumnRef.own(column.columnId()));
                }
            }
        }
    }

    private boolean goesByName(Field merged, List<String> rivals) {
        return !rivals.contains(merged.name()) && out.ranges.reserve(merged);
    }

    private void row(Expression.RowConstructor row) {
        CompositeType type =
                out.trace
                        .conversionOf(row)
                        .map(conversion -> CompositeType.fieldsOf(conversion.target()))
                        .orElse(null);
        if (type == null || !type.isUserDefined()) {
            out.words("ROW");
            fields(row);
            return;
        }
        Map<Integer, List<Term>> fields = new TreeMap<>();
        for (Expression written : row.fields()) {
            for (SelectOutput field : SelectOutput.of(written, out.trace)) {
                fields.put(
                        type.attributes().get(fields.size()).id(),
                        out.apart(() -> output(field, true)));
            }
        }
        out.add(new Term.RowOf(type.entry(), fields));
        out.words("::");
        out.type(type);
    }

    /// The fields of a row in parentheses, with its stars written out.
    void fields(Expression.RowConstructor row) {
        List<SelectOutput> fields =
                row.fields().stream()
                        .flatMap(field -> SelectOutput.of(field, out.trace).stream())
                        .toList();
        out.words("(");
        out.list(fields, ", ", field -> output(field, true));
        out.words(")");
    }

    void output(SelectOutput output, boolean showsCasts) {
        switch (output.written()) {
            case Expression.Star _ -> column(output.field(), List.of());
            case Expression.FieldSelection all when all.field() == null ->
                    field(all.operand(), output.field().name());
            case Expression.ColumnRef row when out.trace.wholeRows.containsKey(row) -> item(row);
            case Expression other -> {
                if (showsCasts) {
                    converted(other);
                } else {
                    write(other);
                }
            }
        }
    }

    /// One of a list, where a star would stand for a row's columns and not for the row.
    void item(Expression item) {
        write(item);
        if (out.trace.wholeRows.containsKey(item)) {
            SqlType type = out.trace.typeOf(item);
            out.words("::");
            out.type(type.isUserDefined() ? type : SqlType.RECORD);
        }
    }

    private void field(Expression row, @Nullable String name) {
        RangeVariable range = out.trace.wholeRows.get(row);
        if (name == null) {
            write(row);
        } else if (range != null) {
            column(range.column(name), List.of());
        } else {
            out.words("(");
            write(row);
            out.words(").");
            out.field(out.trace.typeOf(row), name);
        }
    }

    private void caseOf(Expression.Case choice) {
        out.line("CASE", 0, DefinitionBuilder.HALF_STEP, 0);
        if (choice.operand() != null) {
            out.words(" ");
            write(choice.operand());
        }
        for (Expression.Case.When branch : choice.branches()) {
            out.line("WHEN ", 0, 0, 0);
            if (choice.operand() != null
                    && branch.condition() instanceof Expression.Literal literal
                    && constantOf(literal).type().equals(SqlType.VARCHAR)) {
                literal(literal, SqlType.TEXT);
            } else {
                write(branch.condition());
            }
            out.words(" THEN ");
            converted(branch.result());
        }
        out.line("ELSE ", 0, 0, 0);
        if (choice.otherwise() != null) {
            converted(choice.otherwise());
        } else if (out.trace.typeOf(choice).kind() == TypeKind.RECORD) {
            out.words("NULL");
        } else {
            out.words("NULL::");
            out.type(out.trace.typeOf(choice).withoutModifier());
        }
        out.line("END", -DefinitionBuilder.HALF_STEP, 0, 0);
    }

    private void container(Expression operand) {
        boolean wrapped =
                isDomainValue(operand)
                        || out.trace.meanings.containsKey(operand)
                        || !(operand instanceof Expression.ColumnRef
                                || operand instanceof Expression.FieldSelection
                                || operand instanceof Expression.Subscript
                                || operand instanceof Expression.Slice);
        out.enclosed(wrapped, wrapped, wrapped, () -> write(operand));
    }

    /// A domain's VALUE is bound as the column of a table that has no oid.
    private boolean isDomainValue(Expression operand) {
        Field column = out.trace.columns.get(operand);
        return column != null && !out.ranges.inQuery() && column.tableOid() == 0;
    }

    private void slice(Expression.Slice slice) {
        container(slice.operand());
        out.words("[");
        Optional.ofNullable(slice.lower()).ifPresent(this::write);
        out.words(":");
        Optional.ofNullable(slice.upper()).ifPresent(this::write);
        out.words("]");
    }

    /// The first steps of a path, as the operators that they stand for.
    private void path(Expression.VariantPath path, int steps, boolean asText) {
        if (steps == 0) {
            operand(path.operand(), Parentheses.Parent.OTHER);
            return;
        }
        loosely(
                () -> {
                    path(path, steps - 1, false);
                    out.words(asText ? " ->> " : " -> ");
                    operand(path.steps().get(steps - 1), Parentheses.Parent.OTHER);
                });
    }
}
