package io.coppice.engine.plan;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.stack.DeepStack;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A scalar expression over the columns of one row.
public sealed interface Expr {

    SqlType type();

    /// An expression of type boolean by its nature.
    sealed interface Condition extends Expr {
        @Override
        default SqlType type() {
            return SqlType.BOOL;
        }
    }

    @Stored(tag = "Column", fields = "index type")
    record Column(int index, SqlType type) implements Expr {}

    /// A boxed value. Two constants are equal only if they print alike: 1.0 is not 1.00.
    @JsonIgnoreProperties("value")
    @Stored(tag = "Constant")
    record Constant(SqlType type, @Nullable Object value) implements Expr {
        public static final Constant TRUE = new Constant(SqlType.BOOL, true);
        public static final Constant FALSE = new Constant(SqlType.BOOL, false);

        @JsonCreator
        public static Constant decode(
                @JsonProperty("type") SqlType type,
                @JsonProperty("binary") byte @Nullable [] binary) {
            return new Constant(type, binary == null ? null : type.decode(binary));
        }

        @JsonProperty("binary")
        public byte @Nullable [] binary() {
            return value == null ? null : type.encode(value);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Constant that
                    && type.equals(that.type)
                    && Objects.equals(value, that.value)
                    && Arrays.equals(binary(), that.binary());
        }

        @Override
        public int hashCode() {
            return Objects.hash(type, value);
        }
    }

    /// A value given at execution, numbered from zero.
    @Stored(tag = "Parameter", fields = "index type")
    record Parameter(int index, SqlType type) implements Expr {}

    /// A declared function, operator or cast, named by its signature.
    @Stored(tag = "Call", fields = "signature arguments type")
    record Call(String signature, List<Expr> arguments, SqlType type) implements Expr {}

    /// `input` under another type of the same representation, such as varchar read as text.
    @Stored(tag = "Relabel", fields = "input type")
    record Relabel(Expr input, SqlType type) implements Expr {}

    /// Compares two values of one representation. If either is `char(n)`, both are.
    @Stored(tag = "Compare", fields = "operator left right")
    record Compare(Comparison operator, Expr left, Expr right) implements Condition {}

    @Stored(tag = "IsDistinct", fields = "left right")
    record IsDistinct(Expr left, Expr right) implements Condition {}

    @Stored(tag = "IsNull", fields = "input")
    record IsNull(Expr input) implements Condition {}

    /// `input = item OR …`, with `input` evaluated once. The items compare with it as in [Compare].
    @Stored(tag = "In", fields = "input items")
    record In(Expr input, List<Expr> items) implements Condition {}

    /// Later terms see only the rows that earlier ones left undecided.
    @Stored(tag = "And", fields = "terms")
    record And(List<Expr> terms) implements Condition {}

    /// Later terms see only the rows that earlier ones left undecided.
    @Stored(tag = "Or", fields = "terms")
    record Or(List<Expr> terms) implements Condition {}

    @Stored(tag = "Not", fields = "input")
    record Not(Expr input) implements Condition {}

    /// Evaluates a result only for the rows that choose it.
    @Stored(tag = "Case", fields = "branches otherwise type")
    record Case(List<When> branches, Expr otherwise, SqlType type) implements Expr {}

    @Stored(fields = "condition result")
    record When(Expr condition, Expr result) {}

    /// Evaluates an item only for the rows where all before it are null.
    @Stored(tag = "Coalesce", fields = "items type")
    record Coalesce(List<Expr> items, SqlType type) implements Expr {}

    /// Fails if any row reaches it.
    @Stored(tag = "Raise", fields = "error type")
    record Raise(SqlError.Report error, SqlType type) implements Expr {}

    /// The body of a user's function, as the first argument of the call that runs it. It needs no catalog.
    ///
    /// @param title what an error's context calls it. It depends on the search path, and so is not compared
    /// @param variables how many it has, of which the first are its arguments
    @Stored(tag = "Code", fields = "routine title strict variables body")
    record Code(long routine, String title, boolean strict, int variables, List<Instruction> body)
            implements Expr {
        @Override
        public SqlType type() {
            return SqlType.RECORD;
        }

        public Code map(UnaryOperator<Expr> change) {
            return new Code(
                    routine,
                    title,
                    strict,
                    variables,
                    body.stream().map(step -> step.map(change)).toList());
        }

        /// Those of all its statements.
        public List<Expr> expressions() {
            List<Expr> found = new ArrayList<>();
            var _ =
                    map(
                            each -> {
                                found.add(each);
                                return each;
                            });
            return found;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other
                    || (other instanceof Code that
                            && routine == that.routine
                            && strict == that.strict
                            && body.equals(that.body));
        }

        @Override
        public int hashCode() {
            return Long.hashCode(routine);
        }

        @Override
        public String toString() {
            return title;
        }
    }

    /// Whether it is of a kind that has no children. Quicker than asking for them.
    default boolean isLeaf() {
        return this instanceof Column
                || this instanceof Constant
                || this instanceof Parameter
                || this instanceof Raise
                || this instanceof Code;
    }

    default List<Expr> children() {
        return switch (this) {
            case Column _, Constant _, Parameter _, Raise _, Code _ -> List.of();
            case Call call -> call.arguments();
            case Relabel(var input, _) -> List.of(input);
            case Compare(_, var left, var right) -> List.of(left, right);
            case IsDistinct(var left, var right) -> List.of(left, right);
            case IsNull(var input) -> List.of(input);
            case In(var input, var items) -> prepended(input, items);
            case And(var terms) -> terms;
            case Or(var terms) -> terms;
            case Not(var input) -> List.of(input);
            case Case choice -> partsOf(choice);
            case Coalesce(var items, _) -> items;
        };
    }

    private static List<Expr> prepended(Expr first, List<Expr> others) {
        List<Expr> all = new ArrayList<>(others.size() + 1);
        all.add(first);
        all.addAll(others);
        return all;
    }

    private static List<Expr> partsOf(Case choice) {
        List<Expr> parts = new ArrayList<>(2 * choice.branches().size() + 1);
        for (When when : choice.branches()) {
            parts.add(when.condition());
            parts.add(when.result());
        }
        parts.add(choice.otherwise());
        return parts;
    }

    /// This expression with `change` applied to each child.
    default Expr mapChildren(UnaryOperator<Expr> change) {
        return switch (this) {
            case Column _, Constant _, Parameter _, Raise _, Code _ -> this;
            case Call(var signature, var arguments, var type) ->
                    new Call(signature, map(arguments, change), type);
            case Relabel(var input, var type) -> new Relabel(change.apply(input), type);
            case Compare(var operator, var left, var right) ->
                    new Compare(operator, change.apply(left), change.apply(right));
            case IsDistinct(var left, var right) ->
                    new IsDistinct(change.apply(left), change.apply(right));
            case IsNull(var input) -> new IsNull(change.apply(input));
            case In(var input, var items) -> new In(change.apply(input), map(items, change));
            case And(var terms) -> new And(map(terms, change));
            case Or(var terms) -> new Or(map(terms, change));
            case Not(var input) -> new Not(change.apply(input));
            case Case(var branches, var otherwise, var type) ->
                    new Case(
                            branches.stream().map(when -> changed(when, change)).toList(),
                            change.apply(otherwise),
                            type);
            case Coalesce(var items, var type) -> new Coalesce(map(items, change), type);
        };
    }

    private static When changed(When when, UnaryOperator<Expr> change) {
        return new When(change.apply(when.condition()), change.apply(when.result()));
    }

    /// This expression with each column replaced.
    default Expr mapColumns(Function<Column, Expr> change) {
        return isDeep() ? DeepStack.call(() -> replaceColumns(change)) : replaceColumns(change);
    }

    private Expr replaceColumns(Function<Column, Expr> change) {
        return this instanceof Column column
                ? change.apply(column)
                : mapChildren(child -> child.replaceColumns(change));
    }

    /// Whether a walk that takes several frames for each level needs a [DeepStack].
    default boolean isDeep() {
        return !isLeaf() && isDeeperThan(100);
    }

    private boolean isDeeperThan(int levels) {
        for (Expr child : children()) {
            if (levels == 0 || (!child.isLeaf() && child.isDeeperThan(levels - 1))) {
                return true;
            }
        }
        return false;
    }

    /// Whether this expression, or any part of it, passes `test`.
    default boolean contains(Predicate<Expr> test) {
        if (test.test(this)) {
            return true;
        }
        for (Expr child : children()) {
            if (child.isLeaf() ? test.test(child) : child.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /// The indexes of the columns that this expression reads.
    default BitSet columns() {
        BitSet found = new BitSet();
        addColumnsTo(found);
        return found;
    }

    private void addColumnsTo(BitSet found) {
        if (this instanceof Column column) {
            found.set(column.index());
        } else if (!isLeaf()) {
            for (Expr child : children()) {
                child.addColumnsTo(found);
            }
        }
    }

    /// The terms that must all hold.
    default List<Expr> conjuncts() {
        if (this instanceof And(var terms)) {
            List<Expr> all = new ArrayList<>();
            terms.forEach(term -> all.addAll(term.conjuncts()));
            return Collections.unmodifiableList(all);
        }
        return this instanceof Constant(_, Boolean truth) && truth ? List.of() : List.of(this);
    }

    /// Whether one of the terms is a constant that no row can meet.
    default boolean isNeverTrue() {
        if (this instanceof And(var terms)) {
            for (Expr term : terms) {
                if (term.isNeverTrue()) {
                    return true;
                }
            }
        }
        return this instanceof Constant(_, var value) && !Boolean.TRUE.equals(value);
    }

    static Expr allOf(List<Expr> terms) {
        return terms.isEmpty()
                ? Constant.TRUE
                : terms.size() == 1 ? terms.getFirst() : new And(terms);
    }

    private static List<Expr> map(List<Expr> expressions, UnaryOperator<Expr> change) {
        Expr[] changed = new Expr[expressions.size()];
        Arrays.setAll(changed, i -> change.apply(expressions.get(i)));
        return List.of(changed);
    }
}
