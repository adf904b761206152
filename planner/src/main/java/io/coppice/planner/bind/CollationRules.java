package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.builtin.Collations;
import io.coppice.engine.regex.Regex;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Expression;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Derives the collations of a statement's values, and applies them. The engine orders text by its bytes, so
/// under a linguistic collation it is given keys that sort alike. Equality needs none: only equal bytes are equal.
final class CollationRules {
    private static final Set<String> BYTE_ORDER =
            Set.of("C", "POSIX", "default", "ucs_basic", "pg_c_utf8");
    private static final Set<String> ASCII_CASE = Set.of("C", "POSIX", "ucs_basic");
    private static final Set<String> CASELESS_LIKE =
            Set.of("~~*(text,text)", "~~*(bpchar,text)", "!~~*(text,text)", "!~~*(bpchar,text)");
    private static final Set<String> CASE_FUNCTIONS =
            Set.of("lower(text)", "upper(text)", "initcap(text)", "casefold(text)");

    /// Their second argument is a regular expression. PostgreSQL gives no collation to that of `substring(... SIMILAR ...)`.
    private static final Pattern TAKES_REGEX =
            Pattern.compile(
                    "(!?~\\*?|regexp_\\w+)\\((text|bpchar),text.*|substring\\(text,text\\)");

    private final BindContext binding;
    private final IdentityHashMap<RexNode, Collation> byValue = new IdentityHashMap<>(0);
    private final IdentityHashMap<Expression, Collation> byExpression = new IdentityHashMap<>(0);

    CollationRules(BindContext binding) {
        this.binding = binding;
    }

    @Nullable Collation of(RexNode value) {
        return byValue.isEmpty() ? null : byValue.get(value);
    }

    @Nullable Collation ofAll(List<RexNode> values) {
        Collation all = null;
        for (RexNode value : values) {
            all = Collation.combine(all, of(value));
        }
        return all;
    }

    RexNode note(RexNode value, @Nullable Collation collation) {
        if (collation != null) {
            byValue.put(value, collation);
        }
        return value;
    }

    /// Notes a column that is being read.
    Field note(Field field) {
        if (field.collation() == null) {
            return field;
        }
        Collation collation = field.collation().implicit();
        note(field.value(), collation);
        return field.withCollation(collation);
    }

    /// Notes an argument or a variable that is being read.
    RexNode noteInput(RexNode value, @Nullable String collation) {
        return isCollatable(Rex.type(value)) ? note(value, Collation.named(collation)) : value;
    }

    /// The collation that a call gives to the body of a user's function. Null for the default one.
    @Nullable String ofInputs(List<RexNode> arguments) {
        Collation all =
                byValue.isEmpty()
                        ? null
                        : ofAll(Lists.filter(arguments, each -> isCollatable(Rex.type(each))));
        return all == null || all.rival() != null || all.implicit() == null ? null : all.name();
    }

    private static boolean isCollatable(SqlType type) {
        return type.kind() == TypeKind.UNKNOWN
                || TypeCategory.ofScalar(type.scalar()) == TypeCategory.STRING;
    }

    /// Applies COLLATE to its operand.
    RexNode collate(Expression.Collate collate, RexNode operand) {
        requireSuited(collate.collation(), Rex.type(operand), collate.position());
        return note(operand, new Collation(collate.collation(), true, null));
    }

    static void requireSuited(String collation, SqlType type, int position) {
        if (!isCollatable(type)) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "collations are not supported by type %s",
                            type.displayName())
                    .at(position);
        }
        if (type.scalar().kind() == TypeKind.CITEXT) {
            throw SqlError.unsupported("COLLATE on citext").at(position);
        }
        if (!BYTE_ORDER.contains(collation) && !Collations.isKnown(collation)) {
            throw SqlError.unsupported("collation \"%s\"", collation)
                    .hint("Name an ICU collation, such as \"en-x-icu\".")
                    .at(position);
        }
    }

    /// Gives a value the collation of the operands that it is made from, which have been bound.
    void derive(Expression expression, RexNode value) {
        if (byValue.isEmpty()) {
            return;
        }
        Collation collation = of(value);
        if (!(expression instanceof Expression.Collate)) {
            for (Expression source : sourcesOf(expression)) {
                collation = Collation.combine(collation, byExpression.get(source));
            }
        }
        if (collation != null
                && (Coercions.isUnknown(value)
                        || Rex.type(value).contains(CollationRules::isString))) {
            byValue.put(value, collation);
            byExpression.put(expression, collation);
        }
    }

    private static boolean isString(SqlType type) {
        return TypeCategory.of(type) == TypeCategory.STRING;
    }

    private static List<Expression> sourcesOf(Expression expression) {
        return switch (expression) {
            case Expression.Operator(_, var left, var right, _, _) ->
                    left == null ? List.of(right) : List.of(left, right);
            case Expression.Call call -> call.arguments();
            case Expression.Choice choice -> choice.arguments();
            case Expression.Case choice ->
                    Stream.concat(
                                    choice.branches().stream().map(Expression.Case.When::result),
                                    Stream.ofNullable(choice.otherwise()))
                            .toList();
            case Expression.Cast cast
                    when cast.operand() instanceof Expression.ArrayConstructor array ->
                    array.elements();
            case Expression.Cast cast -> List.of(cast.operand());
            case Expression.Keyword keyword -> List.of(keyword.meaning());
            case Expression.NamedArgument argument -> List.of(argument.value());
            case Expression.ArrayConstructor array -> array.elements();
            case Expression.Subscript subscript -> List.of(subscript.operand());
            case Expression.Slice slice -> List.of(slice.operand());
            default -> List.of();
        };
    }

    /// Gives a row the collation of its fields, so that ordering it is refused.
    RexNode noteRow(RexNode row, List<RexNode> fields) {
        for (RexNode field : byValue.isEmpty() ? List.<RexNode>of() : fields) {
            Collation collation = of(field);
            if (collation != null && Collations.isKnown(collation.name())) {
                return note(row, collation.implicit());
            }
        }
        return row;
    }

    /// The name of the ICU collation by which these values are ordered, if any.
    @Nullable String linguistic(List<RexNode> values) {
        Collation collation = byValue.isEmpty() ? null : ofAll(values);
        return collation == null ? null : collation.linguistic();
    }

    /// A value that sorts as this one should.
    RexNode sortKey(RexNode value) {
        String collation = linguistic(List.of(value));
        return collation == null ? value : key(value, collation);
    }

    RexNode key(RexNode value, String collation) {
        SqlType type = Rex.type(binding.coercions.known(value));
        if (!isString(type)) {
            throw SqlError.unsupported(
                            "ordering type %s under collation \"%s\"",
                            type.displayName(), collation)
                    .at(binding.positionOf(value));
        }
        RexNode key =
                Rex.invoke(
                        "collation_key(text,text)",
                        binding.coercions.adapt(value, SqlType.TEXT),
                        Rex.text(collation));
        return binding.writtenAt(binding.positionOf(value), key);
    }

    /// The value that a [#key] was made from.
    RexNode fromKey(RexNode key, SqlType type) {
        RexNode text = Rex.invoke("collation_key_text(bytea)", key);
        return type.kind() == TypeKind.BPCHAR ? binding.coercions.cast(text, type.base(), 0) : text;
    }

    /// A call of a built-in function or operator, or its counterpart under the arguments' collation.
    RexNode apply(RexNode call, List<RexNode> arguments) {
        FunctionDefinition function = byValue.isEmpty() ? null : RexTrees.function(call);
        if (function == null) {
            return call;
        }
        if (CASE_FUNCTIONS.contains(function.signature())) {
            return Objects.requireNonNullElse(
                    changeCase(function.name(), RexTrees.operand(call, 0), arguments), call);
        }
        if (CASELESS_LIKE.contains(function.signature())) {
            return caselessLike(call, function.name().startsWith("!"), arguments);
        }
        if (TAKES_REGEX.matcher(function.signature()).matches() && hasAsciiCase(arguments)) {
            return asciiRegex(call);
        }
        String collation = function.name().equals("array_sort") ? linguistic(arguments) : null;
        if (collation != null) {
            throw SqlError.unsupported("array_sort under collation \"%s\"", collation);
        }
        return call;
    }

    /// Null if the collation of `sources` has the default's rules of case.
    private @Nullable RexNode changeCase(String function, RexNode text, List<RexNode> sources) {
        String collation = linguistic(sources);
        if (collation != null) {
            return Rex.invoke("collated_" + function + "(text,text)", text, Rex.text(collation));
        }
        return hasAsciiCase(sources) ? Rex.invoke("ascii_" + function + "(text)", text) : null;
    }

    private static RexNode asciiRegex(RexNode call) {
        List<RexNode> operands = new ArrayList<>(RexTrees.operands(call));
        operands.set(1, Rex.invoke("||(text,text)", Rex.text(Regex.ASCII_ONLY), operands.get(1)));
        return RexTrees.withOperands(call, operands);
    }

    private boolean hasAsciiCase(List<RexNode> values) {
        Collation collation = ofAll(values);
        return collation != null && ASCII_CASE.contains(collation.name());
    }

    private RexNode caselessLike(RexNode call, boolean negated, List<RexNode> sources) {
        List<RexNode> operands = RexTrees.operands(call);
        RexNode text = changeCase("lower", Rex.relabel(operands.getFirst(), SqlType.TEXT), sources);
        RexNode pattern = changeCase("lower", operands.getLast(), sources);
        if (text == null || pattern == null) {
            return call;
        }
        RexNode matches = Rex.invoke((negated ? "!~~" : "~~") + "(text,text)", text, pattern);
        // What matches in ASCII's rules matches in the default's too, which an index of trigrams
        // can answer.
        boolean repeatable = RexTrees.isExecutable(call) && !RexTrees.isVolatile(call);
        return !negated && repeatable && hasAsciiCase(sources) ? Rex.and(call, matches) : matches;
    }
}
