package io.coppice.coordinator.system;

import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Spells the expressions that SQL has a syntax for, and that binding has made into something plainer.
/// Where two spellings mean the same, the words that the user wrote choose between them.
record SyntaxForms(ExpressionText text, String written) {
    /// Null if the expression has no such form.
    @Nullable String of(Expr expression) {
        return switch (expression) {
            case Expr.Call call -> clock(call) == null ? call(call) : clock(call);
            case Expr.Relabel relabel -> clock(relabel);
            case Expr.Case choice -> choice(choice);
            case Expr.Coalesce(var items, _) when testsTruth(items) ->
                    truthTest(items.getFirst(), " IS ");
            case Expr.Not(Expr.Coalesce(var items, _)) when testsTruth(items) ->
                    truthTest(items.getFirst(), " IS NOT ");
            case Expr.Not(Expr.And(var terms))
                    when wrote("not\\s+between")
                            && terms.stream().allMatch(Expr.Compare.class::isInstance) ->
                    text.write(
                            new Expr.Or(
                                    terms.stream()
                                            .map(Expr.Compare.class::cast)
                                            .<Expr>map(
                                                    term ->
                                                            new Expr.Compare(
                                                                    term.operator().negated(),
                                                                    term.left(),
                                                                    term.right()))
                                            .toList()));
            case Expr.Constant(var type, SqlArray array)
                    when array.elements().isEmpty() && wrote("array") ->
                    "ARRAY[]::" + text.typeName(type);
            default -> null;
        };
    }

    boolean wrote(String words) {
        return Pattern.compile("(?is)\\b(?:" + words + ")\\b").matcher(written).find();
    }

    private @Nullable String clock(Expr expression) {
        boolean reads =
                isNow(expression)
                        || (ExpressionText.isCast(expression)
                                && isNow(expression.children().getFirst()));
        String keyword =
                switch (expression.type().kind()) {
                    case DATE -> "CURRENT_DATE";
                    case TIME -> "LOCALTIME";
                    case TIMESTAMP -> "LOCALTIMESTAMP";
                    case TIMESTAMPTZ -> "CURRENT_TIMESTAMP";
                    default -> null;
                };
        return reads && keyword != null && wrote(keyword)
                ? keyword
                        + (expression.type().hasModifier()
                                ? "(" + expression.type().modifier() + ")"
                                : "")
                : null;
    }

    private static boolean isNow(Expr expression) {
        return expression instanceof Expr.Call call && ExpressionText.nameOf(call).equals("now");
    }

    private @Nullable String call(Expr.Call call) {
        List<Expr> all = call.arguments();
        String name = ExpressionText.nameOf(call);
        String upper = name.toUpperCase(Locale.ROOT);
        return switch (name) {
            case "current_user", "session_user", "current_schema" -> upper;
            case "greatest", "least" -> upper + "(" + text.list(all) + ")";
            case "array_of", "array_stack" -> "ARRAY[" + text.list(all) + "]";
            case "array_subscript" ->
                    (all.getFirst() instanceof Expr.Column
                                    ? text.write(all.getFirst())
                                    : "(" + text.write(all.getFirst()) + ")")
                            + all.stream()
                                    .skip(1)
                                    .map(index -> "[" + text.write(index) + "]")
                                    .collect(Collectors.joining());
            case "equals_any" ->
                    text.wrapped(
                            text.compared(all.getFirst())
                                    + " = ANY ("
                                    + text.write(all.getLast())
                                    + ")");
            case "extract" ->
                    all.getFirst() instanceof Expr.Constant(_, Bytes field)
                                    && field.toString().matches("[a-z_]+")
                            ? "EXTRACT(" + field + " FROM " + text.write(all.getLast()) + ")"
                            : null;
            case "position" ->
                    "POSITION(("
                            + text.write(all.getLast())
                            + ") IN ("
                            + text.write(all.getFirst())
                            + "))";
            case "timezone" ->
                    wrote("at\\s+time\\s+zone")
                            ? "("
                                    + text.operand(all.getLast())
                                    + " AT TIME ZONE "
                                    + text.operand(all.getFirst())
                                    + ")"
                            : null;
            case "substring" ->
                    wrote("from|for") && all.getLast().type().kind() == TypeKind.INT4
                            ? "SUBSTRING("
                                    + text.write(all.getFirst())
                                    + " FROM "
                                    + text.write(all.get(1))
                                    + (all.size() > 2 ? " FOR " + text.write(all.getLast()) : "")
                                    + ")"
                            : null;
            case "btrim" -> trim("BOTH", all);
            case "ltrim" -> trim("LEADING", all);
            case "rtrim" -> trim("TRAILING", all);
            default -> null;
        };
    }

    private @Nullable String trim(String side, List<Expr> arguments) {
        return wrote("trim")
                ? "TRIM("
                        + side
                        + (arguments.size() > 1 ? " " + text.write(arguments.getLast()) : "")
                        + " FROM "
                        + text.write(arguments.getFirst())
                        + ")"
                : null;
    }

    private boolean testsTruth(List<Expr> items) {
        return items.size() == 2
                && items.getLast().equals(Expr.Constant.FALSE)
                && wrote("is\\s+(?:not\\s+)?(?:true|false)");
    }

    private String truthTest(Expr operand, String verb) {
        return text.wrapped(
                operand instanceof Expr.Not(var input)
                        ? text.operand(input) + verb + "FALSE"
                        : text.operand(operand) + verb + "TRUE");
    }

    private String choice(Expr.Case choice) {
        Expr.When first = choice.branches().getFirst();
        Expr subject = subjectOf(first);
        if (wrote("nullif")
                && choice.branches().size() == 1
                && choice.otherwise().equals(subject)
                && first.result() instanceof Expr.Constant constant
                && constant.value() == null) {
            return "NULLIF(" + text.list(first.condition().children()) + ")";
        }
        Expr shared =
                wrote("case\\s+(?!when\\b)\\S+")
                                && choice.branches().stream()
                                        .allMatch(
                                                branch ->
                                                        Objects.equals(subjectOf(branch), subject))
                        ? subject
                        : null;
        Stream<String> branches =
                choice.branches().stream()
                        .map(
                                branch ->
                                        "WHEN "
                                                + text.write(
                                                        shared == null
                                                                ? branch.condition()
                                                                : branch.condition()
                                                                        .children()
                                                                        .getLast())
                                                + " THEN "
                                                + text.write(branch.result()));
        return Stream.concat(branches, Stream.of("ELSE " + text.write(choice.otherwise())))
                .collect(
                        Collectors.joining(
                                "\n    ",
                                "\nCASE"
                                        + (shared == null ? "" : " " + text.write(shared))
                                        + "\n    ",
                                "\nEND"));
    }

    private static @Nullable Expr subjectOf(Expr.When branch) {
        return branch.condition() instanceof Expr.Compare(var operator, var left, _)
                        && operator == Comparison.EQUAL
                ? left
                : null;
    }
}
