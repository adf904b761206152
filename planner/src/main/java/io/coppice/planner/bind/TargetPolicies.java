package io.coppice.planner.bind;

import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.sql.ast.FromItem;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/// Row security for the table that a statement writes. If the statement reads any of its columns, the SELECT policies
/// apply besides those of the command.
///
/// @param policies null if none binds the statement
/// @param returnsInserted false for a MERGE that shows nothing of the rows that it inserts
record TargetPolicies(
        @Nullable PolicyBinder policies, FromItem.@Nullable Table item, boolean returnsInserted) {
    static final TargetPolicies NONE = new TargetPolicies(null, null, true);

    static TargetPolicies of(
            BindContext binding, FromItem.Table item, Table table, @Nullable UpdatableView view) {
        View reader = view == null ? null : view.layers().getLast().view();
        Long owned = reader == null || reader.readsAsInvoker() ? null : Long.valueOf(reader.oid());
        PolicyBinder policies = PolicyBinder.of(binding, table, owned);
        return policies == null ? NONE : new TargetPolicies(policies, item, true);
    }

    TargetPolicies withoutReturning() {
        return new TargetPolicies(policies, item, false);
    }

    boolean apply() {
        return policies != null;
    }

    /// The same columns, marked so that a use of one is noticed.
    RangeVariable watched(RangeVariable range) {
        if (item == null) {
            return range;
        }
        List<Field> columns = range.columns();
        return new RangeVariable(
                range.name(),
                Lists.generate(
                        columns.size(),
                        place -> columns.get(place).from(new ColumnSource.Item(item, place))),
                Lists.map(range.hidden(), field -> field.from(new ColumnSource.Item(item, -1))),
                range.origin(),
                range.relation());
    }

    void noteRead() {
        if (policies != null && item != null) {
            policies.binding().readTargets.add(item);
        }
    }

    private List<Policy.Command> withSelect(List<Policy.Command> commands) {
        return policies != null && policies.binding().readTargets.contains(item)
                ? Lists.append(commands, Policy.Command.SELECT)
                : commands;
    }

    /// Of a scan of the table, the rows that these commands may change. MERGE names none, and checks the rows that it acts on.
    RelNode changeable(RelNode scan, RangeVariable stored, List<Policy.Command> commands) {
        return policies == null ? scan : policies.filter(scan, stored, withSelect(commands));
    }

    RelNode inserted(RelNode rows, RangeVariable row) {
        List<Policy.Command> own = List.of(Policy.Command.INSERT);
        return enforce(
                rows, row, returnsInserted ? withSelect(own) : own, PolicyBinder.Subject.NEW_ROW);
    }

    RelNode updated(RelNode rows, RangeVariable row) {
        return enforce(
                rows,
                row,
                withSelect(List.of(Policy.Command.UPDATE)),
                PolicyBinder.Subject.NEW_ROW);
    }

    /// The stored rows that the condition of ON CONFLICT is to judge. It must not see a hidden one.
    RelNode judgedInConflict(RelNode rows, RangeVariable stored) {
        return enforce(
                rows, stored, List.of(Policy.Command.SELECT), PolicyBinder.Subject.CONFLICTING_ROW);
    }

    /// The stored rows that ON CONFLICT is to update.
    RelNode updatedInConflict(RelNode rows, RangeVariable stored) {
        return enforce(
                rows,
                stored,
                List.of(Policy.Command.UPDATE, Policy.Command.SELECT),
                PolicyBinder.Subject.CONFLICTING_ROW);
    }

    /// The stored rows that MERGE is to update or delete.
    RelNode merged(RelNode rows, RangeVariable stored, Policy.Command command) {
        return enforce(rows, stored, List.of(command), PolicyBinder.Subject.MERGED_ROW);
    }

    private RelNode enforce(
            RelNode rows,
            RangeVariable row,
            List<Policy.Command> commands,
            PolicyBinder.Subject subject) {
        if (policies == null) {
            return rows;
        }
        RelNode checked = rows;
        for (Policy.Command command : commands) {
            checked = policies.enforce(checked, row, command, subject);
        }
        return checked;
    }
}
