package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Operator;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import java.util.Objects;
import java.util.stream.Stream;

/// `pg_operator` and `pg_cast`, for those that users have made.
final class OperatorCatalogs {
    static final long PG_OPERATOR = 2617;
    static final long PG_CAST = 2605;

    private OperatorCatalogs() {}

    static Stream<Operator> operatorsOf(SessionView view) {
        Catalog catalog = view.catalog();
        return catalog.all(Operator.class).stream()
                .filter(
                        each ->
                                catalog.schema(each.schema()).database()
                                        == view.planning().database());
    }

    static SystemRelation<?> operators() {
        return SystemRelation.of("pg_operator", PG_OPERATOR, OperatorCatalogs::operatorsOf)
                .column("oid oid", Operator::oid)
                .column("oprname name", Operator::name)
                .column("oprnamespace oid", Operator::schema)
                .lookup("oprowner oid", (view, each) -> AccessText.of(view).owner(each.oid()))
                .column("oprkind char", each -> each.operands().size() == 1 ? 'l' : 'b')
                .constant("oprcanmerge bool, oprcanhash bool", false)
                .column(
                        "oprleft oid",
                        each -> each.operands().size() == 1 ? 0 : each.operands().getFirst())
                .column("oprright oid", each -> each.operands().getLast())
                .lookup(
                        "oprresult oid",
                        (view, each) -> each.function(view.catalog()).result().oid())
                .constant("oprcom oid, oprnegate oid", 0)
                .column("oprcode regproc", Operator::routine)
                .constant("oprrest regproc, oprjoin regproc", 0);
    }

    static SystemRelation<?> casts() {
        return SystemRelation.of(
                        "pg_cast",
                        PG_CAST,
                        view -> view.catalog().casts(view.planning().database()).stream())
                .column("oid oid", Cast::oid)
                .column("castsource oid", Cast::source)
                .column("casttarget oid", Cast::target)
                .column("castfunc oid", each -> Objects.requireNonNullElse(each.routine(), 0L))
                .column(
                        "castcontext char",
                        each ->
                                switch (each.context()) {
                                    case IMPLICIT -> 'i';
                                    case ASSIGNMENT -> 'a';
                                    case EXPLICIT -> 'e';
                                })
                .column("castmethod char", each -> each.routine() == null ? 'i' : 'f');
    }
}
