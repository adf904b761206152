package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.print.Naming;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import java.util.List;

/// Spells for one session: by its search path, and in its time zone.
record SessionNaming(NameResolver names) implements Naming {
    @Override
    public Catalog catalog() {
        return names.context().catalog();
    }

    @Override
    public boolean isVisible(long oid) {
        return names.isVisible(oid);
    }

    @Override
    public boolean isOnPath(Schema schema) {
        return names.rankOf(schema.name()) >= 0;
    }

    @Override
    public String textOf(Expr.Constant constant) {
        Environment environment = names.context().environment();
        Object value = requireNonNull(constant.value());
        if (!(value instanceof Long) || TypeCategory.of(constant.type()) != TypeCategory.NUMBER) {
            return constant.type().toText(value, environment.textContext());
        }
        // The cast knows the names that regclass and its kin stand for.
        CallSite site = new CallSite(List.of(constant.type()), SqlType.TEXT, environment);
        return String.valueOf(
                Functions.cast(constant.type(), SqlType.TEXT)
                        .orElseThrow()
                        .function()
                        .invoke(site, value));
    }

    @Override
    public boolean isTypeVisible(long oid) {
        return names.isTypeVisible(oid);
    }
}
