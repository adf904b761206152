package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that reads or changes rows, and so goes to the planner.
public sealed interface Plannable extends Statement
        permits Query, Plannable.Insert, Plannable.Update, Plannable.Delete, Plannable.Merge {
    With with();

    /// @param source null for DEFAULT VALUES
    record Insert(
            With with,
            FromItem.Table target,
            List<ColumnTarget> columns,
            Overriding overriding,
            @Nullable Query source,
            @Nullable OnConflict onConflict,
            List<SelectItem> returning)
            implements Plannable {}

    /// @param currentOf the cursor of WHERE CURRENT OF
    record Update(
            With with,
            FromItem.Table target,
            List<Assignment> assignments,
            List<FromItem> from,
            @Nullable Expression where,
            @Nullable Name currentOf,
            List<SelectItem> returning)
            implements Plannable {}

    record Delete(
            With with,
            FromItem.Table target,
            List<FromItem> using,
            @Nullable Expression where,
            @Nullable Name currentOf,
            List<SelectItem> returning)
            implements Plannable {}

    record Merge(
            With with,
            FromItem.Table target,
            FromItem source,
            Expression on,
            List<MergeClause> clauses,
            List<SelectItem> returning)
            implements Plannable {}

    enum Overriding {
        NOTHING,
        SYSTEM_VALUE,
        USER_VALUE
    }

    /// `column = value`, or `(a, b) = row` when `multiple`.
    record Assignment(List<ColumnTarget> columns, boolean multiple, Expression value) {}

    /// @param keys the index to infer, unless `constraint` names it
    /// @param assignments empty for DO NOTHING
    record OnConflict(
            List<Expression> keys,
            @Nullable Expression keyPredicate,
            @Nullable String constraint,
            List<Assignment> assignments,
            @Nullable Expression where,
            int position) {}

    record MergeClause(Match match, @Nullable Expression condition, MergeAction action) {
        public enum Match {
            MATCHED,
            NOT_MATCHED_BY_TARGET,
            NOT_MATCHED_BY_SOURCE
        }
    }

    sealed interface MergeAction {
        /// `values` is empty for DEFAULT VALUES.
        record InsertRow(List<Name> columns, Overriding overriding, List<Expression> values)
                implements MergeAction {}

        record UpdateRow(List<Assignment> assignments) implements MergeAction {}

        record DeleteRow() implements MergeAction {}

        record DoNothing() implements MergeAction {}
    }
}
