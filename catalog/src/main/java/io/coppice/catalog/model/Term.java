package io.coppice.catalog.model;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.Map;

/// One piece of a [Definition].
public sealed interface Term {
    /// Keywords, operators, punctuation, and the names that a definition gives itself.
    @Stored(tag = "Words", fields = "text")
    record Words(String text) implements Term {}

    /// Words that differ by the style of printing, as parentheses do.
    @Stored(tag = "Styled", fields = "plain pretty exact")
    record Styled(String plain, String pretty, String exact) implements Term {}

    @Stored(tag = "NewLine", fields = "indent")
    record NewLine(int indent) implements Term {}

    /// A constant, without a cast to its type.
    @Stored(tag = "Value", fields = "constant")
    record Value(Expr.Constant constant) implements Term {}

    @Stored(tag = "TypeRef", fields = "type")
    record TypeRef(SqlType type) implements Term {}

    @Stored(tag = "RelationRef", fields = "oid")
    record RelationRef(long oid) implements Term {}

    @Stored(tag = "RoutineRef", fields = "oid")
    record RoutineRef(long oid) implements Term {}

    @Stored(tag = "OperatorRef", fields = "extension symbol")
    record OperatorRef(long extension, String symbol) implements Term {}

    /// What qualifies an aggregate that is built in here, and an extension's in PostgreSQL.
    @Stored(tag = "ExtensionQualifier", fields = "extension")
    record ExtensionQualifier(long extension) implements Term {}

    /// An operator that a user has made.
    @Stored(tag = "UserOperatorRef", fields = "oid")
    record UserOperatorRef(long oid) implements Term {}

    /// Marks what follows in parentheses as the operand of a built-in cast that a user's could replace.
    @Stored(tag = "ThroughText", fields = "")
    record ThroughText() implements Term {}

    /// An argument of the function whose body this is, numbered from one.
    @Stored(tag = "Argument", fields = "routine number qualified")
    record Argument(long routine, int number, boolean qualified) implements Term {}

    /// The name that qualifies the columns of a range.
    @Stored(tag = "RangeRef", fields = "range")
    record RangeRef(int range) implements Term {}

    /// What follows an item of FROM to name it and its columns, as far as that is needed.
    @Stored(tag = "RangeAlias", fields = "range")
    record RangeAlias(int range) implements Term {}

    /// The same for the target of an INSERT, whose alias follows AS.
    @Stored(tag = "InsertAlias", fields = "range")
    record InsertAlias(int range) implements Term {}

    /// @param range a place in `Definition.ranges`, or [#OWN_TABLE]
    /// @param rivals the names under which it must be qualified after all, as other outputs have them
    @Stored(tag = "ColumnRef", fields = "range id qualified rivals")
    record ColumnRef(int range, int id, boolean qualified, List<String> rivals) implements Term {
        /// The table whose default, check or index the definition is.
        public static final int OWN_TABLE = -1;

        public static ColumnRef own(int id) {
            return new ColumnRef(OWN_TABLE, id, false, List.of());
        }
    }

    /// `AS name`, unless the column that it follows has that name.
    @Stored(tag = "OutputName", fields = "range id name")
    record OutputName(int range, int id, String name) implements Term {}

    /// The name of an attribute of a composite type, or of a relation's row type.
    @Stored(tag = "FieldRef", fields = "type id")
    record FieldRef(long type, int id) implements Term {}

    /// `ROW(...)` of such a type, which follows the attributes that the type has when it is printed.
    ///
    /// @param fields by the ids of the attributes
    @Stored(tag = "RowOf", fields = "type fields")
    record RowOf(long type, Map<Integer, List<Term>> fields) implements Term {}
}
