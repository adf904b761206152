package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds the expressions of one clause.
record ExpressionBinder(BindContext binding, Scope scope, Clause clause) {

    ExpressionBinder in(Clause other) {
        return new ExpressionBinder(binding, scope, other);
    }

    RexNode condition(Expression expression, String construct) {
        return coercions().require(bind(expression), SqlType.BOOL, construct);
    }

    List<RexNode> bindAll(List<Expression> expressions) {
        return Lists.map(expressions, this::bind);
    }

    RexNode bind(Expression expression) {
        RexNode bound = binding.nested(() -> callKindOf(expression));
        binding.collations.derive(expression, bound);
        BindTrace trace = binding.trace();
        if (trace != null) {
            trace.values.put(expression, bound);
        }
        return binding.writtenAt(startOf(expression), bound);
    }

    private RexNode callKindOf(Expression expression) {
        int position = expression.position();
        return switch (expression) {
            case Expression.Literal literal -> literal(literal);
            case Expression.Parameter parameter -> binding.parameter(parameter, scope);
            case Expression.ColumnRef column -> column(column).value();
            case Expression.Star star -> wholeRow(star);
            case Expression.Operator operator -> new OperatorBinder(this).operator(operator);
            case Expression.And and ->
                    Rex.and(Lists.map(and.operands(), operand -> condition(operand, "AND")));
            case Expression.Or or ->
                    Rex.or(Lists.map(or.operands(), operand -> condition(operand, "OR")));
            case Expression.Not not -> Rex.not(condition(not.operand(), "NOT"));
            case Expression.Is test -> new OperatorBinder(this).test(test);
            case Expression.IsDistinct test -> new OperatorBinder(this).distinct(test);
            case Expression.Between between -> new OperatorBinder(this).between(between);
            case Expression.InList in -> new OperatorBinder(this).inList(in);
            case Expression.QuantifiedArray quantified ->
                    new SubqueryBinder(this).quantified(quantified);
            case Expression.QuantifiedQuery quantified ->
                    new SubqueryBinder(this).quantified(quantified);
            case Expression.Exists exists -> new SubqueryBinder(this).exists(exists);
            case Expression.ScalarQuery scalar -> new SubqueryBinder(this).scalar(scalar).value();
            case Expression.ArrayQuery array -> new SubqueryBinder(this).array(array);
            case Expression.Case choice -> new ConditionalBinder(this).caseOf(choice);
            case Expression.Choice choice -> new ConditionalBinder(this).choice(choice);
            case Expression.Cast cast -> cast(cast);
            case Expression.Collate collate ->
                    binding.collations.collate(collate, bind(collate.operand()));
            case Expression.Call call ->
                    binding.inliner.value(
                            new CallBinder(this).bind(call),
                            clause.allowed().contains(Clause.Feature.SUBQUERIES));
            case Expression.Json json -> new JsonFormBinder(this, position).bind(json.form());
            case Expression.Keyword keyword -> bind(keyword.meaning());
            case Expression.Grouping grouping -> {
                clause.require(Clause.Feature.AGGREGATES, position);
                RexNode mask =
                        Rex.call(
                                new CallKind.GroupingMask(),
                                bindAll(grouping.arguments()),
                                SqlType.INT4);
                yield CallBinder.owned(mask, scope.enclosing());
            }
            case Expression.ArrayConstructor array -> new ContainerBinder(this).array(array, null);
            case Expression.RowConstructor row -> {
                List<RexNode> fields = fields(row);
                yield binding.collations.noteRow(binding.anonymousRow(fields), fields);
            }
            case Expression.Subscript _, Expression.Slice _ ->
                    new ContainerBinder(this).subscripts(expression);
            case Expression.Parenthesized inner -> bind(inner.operand());
            case Expression.FieldSelection selection -> new ContainerBinder(this).field(selection);
            case Expression.VariantPath path -> new ContainerBinder(this).path(path, false);
            case Expression.NamedArgument _ ->
                    throw SqlError.of(SqlState.SYNTAX_ERROR, "a named argument is not allowed here")
                            .at(position);
            case Expression.Default _ ->
                    throw SqlError.of(
                                    SqlState.SYNTAX_ERROR, "DEFAULT is not allowed in this context")
                            .at(position);
        };
    }

    /// An operator's own position is that of its symbol.
    private static int startOf(Expression expression) {
        return switch (expression) {
            case Expression.Operator operator when operator.left() != null ->
                    startOf(requireNonNull(operator.left()));
            case Expression.Cast cast -> Math.min(cast.position(), startOf(cast.operand()));
            default -> expression.position();
        };
    }

    /// The columns that a select list or RETURNING gives.
    List<Field> outputs(List<SelectItem> items) {
        List<Field> outputs = new ArrayList<>();
        for (SelectItem item : items) {
            List<Field> given = outputsOf(item);
            BindTrace trace = binding.trace();
            if (trace != null) {
                trace.outputs.put(item.expression(), given);
                if (given.size() == 1) {
                    trace.values.put(item.expression(), given.getFirst().value());
                }
            }
            outputs.addAll(given);
            if (outputs.size() > Query.MAX_COLUMNS) {
                throw Query.tooManyColumns().at(item.expression().position());
            }
        }
        return outputs;
    }

    private List<Field> outputsOf(SelectItem item) {
        return switch (item.expression()) {
            case Expression.Star star -> expand(star);
            case Expression.FieldSelection all when all.field() == null ->
                    new ContainerBinder(this).fields(all, bind(all.operand()));
            case Expression one ->
                    List.of(
                            item.alias() == null
                                    ? output(one)
                                    : output(one).withName(item.alias()));
        };
    }

    private Field output(Expression expression) {
        return switch (expression) {
            case Expression.ColumnRef column -> column(column);
            case Expression.ScalarQuery scalar -> new SubqueryBinder(this).scalar(scalar);
            default -> {
                RexNode value = bind(expression);
                yield Field.computed(ColumnNames.of(expression), value)
                        .withCollation(binding.collations.of(value));
            }
        };
    }

    /// The fields of a row constructor; anything else is a row of one.
    List<RexNode> fields(Expression expression) {
        return expression instanceof Expression.RowConstructor row
                ? Field.values(
                        outputs(Lists.map(row.fields(), field -> new SelectItem(field, null))))
                : List.of(bind(expression));
    }

    Coercions coercions() {
        return binding.coercions;
    }

    CallResolver calls() {
        return new CallResolver(binding);
    }

    Comparisons comparisons() {
        return new Comparisons(binding);
    }

    private RexNode literal(Expression.Literal literal) {
        RexNode parameter = binding.lifted == null ? null : binding.lifted.parameterFor(literal);
        if (parameter != null) {
            return parameter;
        }
        String text = literal.text();
        return switch (literal.kind()) {
            case NULL -> Rex.nullOf(SqlType.UNKNOWN);
            case BOOLEAN -> Rex.constant(SqlType.BOOL, text.equals("true"));
            case STRING -> Rex.constant(SqlType.UNKNOWN, Bytes.of(text));
            case INTEGER, DECIMAL -> Rex.leaf(Binder.number(literal));
        };
    }

    /// A qualifier with a schema must name the very relation that FROM reads.
    private void checkQualifier(List<String> qualifier, int position) {
        if (qualifier.size() < 2) {
            return;
        }
        List<String> parts = qualifier.reversed();
        RangeVariable range = scope.findRange(parts.getFirst());
        String database = parts.size() > 2 ? parts.get(2) : null;
        Optional<Long> named =
                binding.names()
                        .findRelation(
                                new QualifiedName(
                                        database, parts.get(1), parts.getFirst(), position))
                        .map(NameResolver.Found::oid);
        boolean same =
                range != null
                        && named.isPresent()
                        && range.columns().stream()
                                .allMatch(field -> field.tableOid() == named.get());
        if (!same || parts.size() > 3) {
            throw scope.missingRange(parts.getFirst(), position);
        }
    }

    /// The argument of a function that a name stands for. A column of that name comes first.
    private @Nullable Expression argument(List<String> names, int position) {
        if (binding.procedural != null && !binding.isInView()) {
            return binding.procedural.meaningOf(names, position, isColumn(names, position));
        }
        Expression meaning =
                binding.routine == null ? null : binding.routine.meaningOf(names, position);
        boolean hidden =
                meaning != null
                        && (names.size() == 1
                                ? scope.findColumn(names.getFirst(), position) != null
                                        || scope.findRange(names.getFirst()) != null
                                : scope.findRange(names.get(names.size() - 2)) != null);
        return hidden ? null : meaning;
    }

    private boolean isColumn(List<String> names, int position) {
        if (names.size() == 1) {
            return scope.findColumn(names.getFirst(), position) != null
                    || scope.findRange(names.getFirst()) != null;
        }
        RangeVariable range = scope.findRange(names.get(names.size() - 2));
        return range != null
                && Lists.any(range.columns(), field -> field.name().equals(names.getLast()));
    }

    private Field column(Expression.ColumnRef reference) {
        Expression argument = argument(reference.names(), reference.position());
        if (argument != null) {
            return meaning(reference, argument);
        }
        Field found;
        try {
            found = resolve(reference);
        } catch (SqlError error) {
            return meaning(reference, callOnRow(reference, error));
        }
        BindTrace trace = binding.trace();
        if (trace != null) {
            trace.columns.put(reference, found);
        }
        return found;
    }

    private Field meaning(Expression.ColumnRef reference, Expression meant) {
        BindTrace trace = binding.trace();
        if (trace != null) {
            trace.meanings.put(reference, meant);
        }
        Procedural.Target variable = binding.noteVariable(meant);
        RexNode value = bind(meant);
        if (variable != null && binding.procedural != null) {
            binding.collations.noteInput(value, binding.procedural.collations().find(variable));
        }
        return Field.computed(reference.names().getLast(), value)
                .withCollation(binding.collations.of(value));
    }

    /// `t.f` is `f(t)`, if `t` has no such column and a user's function of that name takes a row.
    private Expression callOnRow(Expression.ColumnRef reference, SqlError failure) {
        List<String> names = reference.names();
        QualifiedName function = QualifiedName.of(names.getLast(), reference.position());
        if (failure.state() != SqlState.UNDEFINED_COLUMN
                || names.size() < 2
                || !Lists.any(binding.names().routines(function), Routine::takesRow)) {
            throw failure;
        }
        Expression row =
                new Expression.Star(names.subList(0, names.size() - 1), reference.position());
        return new Expression.Call(
                function, List.of(row), false, Expression.Aggregation.NONE, null);
    }

    private Field resolve(Expression.ColumnRef reference) {
        checkQualifier(
                reference.names().subList(0, reference.names().size() - 1), reference.position());
        Field address = new RowAddress(binding, scope).find(reference);
        if (address != null) {
            return address;
        }
        List<String> names = reference.names();
        int position = reference.position();
        String name = names.getLast();
        Field found =
                names.size() > 1
                        ? scope.column(names.get(names.size() - 2), name, position)
                        : scope.findColumn(name, position);
        if (found != null) {
            return use(found, position);
        }
        RangeVariable range = scope.findRange(name);
        if (range == null) {
            throw SqlError.of(SqlState.UNDEFINED_COLUMN, "column \"%s\" does not exist", name)
                    .at(position);
        }
        List<Field> columns = Lists.map(range.columns(), field -> use(field, position));
        return range.origin() == RangeVariable.Derived.SCALAR_FUNCTION
                ? Field.computed(name, columns.getFirst().value()).from(columns.getFirst().source())
                : Field.computed(name, wholeRow(reference, range, columns));
    }

    /// A row that an outer join did not find is null, not a row of nulls.
    private RexNode wholeRow(Expression written, RangeVariable range, List<Field> columns) {
        BindTrace trace = binding.trace();
        if (trace != null) {
            trace.wholeRows.put(written, range);
        }
        RexNode row =
                binding.context.catalog().find(range.relation()).orElse(null)
                                        instanceof TypedRelation relation
                                && relation.rowType() != null
                        ? RowValues.of(relation.sqlType(), Field.values(columns))
                        : binding.row(Field.names(columns), Field.values(columns));
        RexNode presence = range.presence();
        RexNode value = presence == null ? row : Rex.nullUnless(Rex.isNotNull(presence), row);
        return binding.withColumnNames(
                binding.collations.noteRow(value, Field.values(columns)), Field.names(columns));
    }

    private RexNode wholeRow(Expression.Star star) {
        Expression argument =
                star.qualifier().isEmpty() || binding.trace() != null
                        ? null
                        : argument(star.qualifier(), star.position());
        return argument != null ? bind(argument) : wholeRow(star, rangeOf(star), expand(star));
    }

    private RangeVariable rangeOf(Expression.Star star) {
        checkQualifier(star.qualifier(), star.position());
        RangeVariable range = scope.findRange(star.qualifier().getLast());
        if (range == null) {
            throw scope.missingRange(star.qualifier().getLast(), star.position());
        }
        return range;
    }

    /// Each use is a node of its own, so that it has its own position.
    private Field use(Field field, int position) {
        binding.noteUse(field);
        return binding.collations.note(
                field.map(
                        value ->
                                binding.writtenAt(
                                        position, RexTrees.renumber(value, index -> index))));
    }

    List<Field> expand(Expression.Star star) {
        Expression argument =
                star.qualifier().isEmpty() ? null : argument(star.qualifier(), star.position());
        if (argument != null) {
            if (binding.trace() != null) {
                throw SqlError.unsupported("argument.* in an unquoted function body")
                        .hint("Write (argument).* instead.")
                        .at(star.position());
            }
            return new ContainerBinder(this).fields(bind(argument), star.position());
        }
        List<Field> columns = scope.columns();
        if (!star.qualifier().isEmpty()) {
            columns = rangeOf(star).columns();
        } else if (scope.ranges().isEmpty()) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR, "SELECT * with no tables specified is not valid")
                    .at(star.position());
        }
        return Lists.map(columns, field -> use(field, star.position()));
    }

    private RexNode cast(Expression.Cast cast) {
        SqlType target = binding.names().type(cast.type());
        Expression marked = UserCasts.throughText(cast.operand());
        if (marked != null) {
            BindTrace trace = binding.trace();
            if (trace != null) {
                trace.builtInCasts.put(cast, marked);
            }
            return coercions().builtInCast(bind(marked), target, cast.position());
        }
        RexNode operand =
                switch (cast.operand()) {
                    case Expression.ArrayConstructor array when target.element() != null ->
                            new ContainerBinder(this).array(array, target.base());
                    case Expression.VariantPath path ->
                            new ContainerBinder(this)
                                    .path(path, TypeCategory.of(target) == TypeCategory.STRING);
                    default -> bind(cast.operand());
                };
        // A row keeps its fields, which a view's text relies on.
        boolean staysRow =
                target.equals(SqlType.RECORD) && Rex.type(operand) instanceof CompositeType;
        return staysRow ? operand : coercions().cast(operand, target, cast.position());
    }
}
