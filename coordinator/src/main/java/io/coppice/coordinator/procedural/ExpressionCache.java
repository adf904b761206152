package io.coppice.coordinator.procedural;

import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ProceduralStatement;
import io.coppice.planner.bind.VariableCollations;
import io.coppice.sql.ast.Procedural;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// The expressions of one function as they were last compiled. One place in a plan keeps it between its calls.
public final class ExpressionCache {
    /// A conversion, or an expression over a record, has a form for each of a few types.
    private static final int FORMS_KEPT = 16;

    /// @param direct null if it has to run as a statement
    record Form(ProceduralStatement statement, @Nullable DirectExpression direct) {}

    private final IdentityHashMap<Procedural.Sql, List<Form>> forms = new IdentityHashMap<>();
    private @Nullable TriggerEvent last;
    private List<Value> constants = List.of();
    private @Nullable PlanningContext context;

    /// Null unless it has been compiled for these types under the last [#contextOf].
    @Nullable Form find(
            Procedural.Sql sql,
            IntFunction<Value> variables,
            VariableCollations collations,
            @Nullable SqlType target) {
        for (Form form : forms.getOrDefault(sql, List.of())) {
            if (Objects.equals(form.statement().target(), target)
                    && haveTypes(variables, form.statement().types())
                    && Objects.equals(collations, form.statement().collations())) {
                return form;
            }
        }
        return null;
    }

    private static boolean haveTypes(IntFunction<Value> variables, List<SqlType> types) {
        for (int i = 0; i < types.size(); i++) {
            if (!Objects.equals(types.get(i), variables.apply(i).type())) {
                return false;
            }
        }
        return true;
    }

    Form compile(ProceduralStatement statement, ProceduralHost host) {
        PlanningContext current = contextOf(host);
        List<Form> known = forms.computeIfAbsent(statement.sql(), _ -> new ArrayList<>(1));
        ProceduralHost.Query generic =
                new ProceduralHost.Query(
                        (planner, at) -> planner.planProcedural(statement, List.of(), at),
                        List.of());
        Form form =
                new Form(
                        statement,
                        DirectExpression.of(
                                host.plan(generic, current).plan(), current.environment()));
        if (known.size() == FORMS_KEPT) {
            known.removeFirst();
        }
        known.add(form);
        return form;
    }

    /// See [TriggerEvent#constants].
    @SuppressWarnings("ReferenceEquality") // A table and its triggers are replaced, never changed.
    List<Value> constantsOf(TriggerEvent event) {
        if (last == null || last.table() != event.table() || last.event() != event.event()) {
            last = event;
            constants = event.constants();
        }
        return constants;
    }

    /// Forgets all that was compiled under another catalog or other settings.
    PlanningContext contextOf(ProceduralHost host) {
        if (context == null || !host.isCurrent(context)) {
            forms.clear();
            context = host.planning();
        }
        return context;
    }
}
