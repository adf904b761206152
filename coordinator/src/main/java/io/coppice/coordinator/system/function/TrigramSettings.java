package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.extension.TrigramFunctions.Threshold;

/// The function of `pg_trgm` that needs the session.
@SqlExtension("pg_trgm")
public final class TrigramSettings {
    private TrigramSettings() {}

    @SqlFunction(value = "set_limit(float4) float4", volatility = VOLATILE, coordinatorOnly = true)
    public static double setLimit(CallSite site, double limit) {
        SessionView.of(site)
                .settings()
                .set(Threshold.SIMILARITY.setting, Float.toString((float) limit), false);
        return limit;
    }
}
