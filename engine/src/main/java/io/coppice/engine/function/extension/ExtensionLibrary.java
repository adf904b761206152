package io.coppice.engine.function.extension;

import io.coppice.engine.function.FunctionLibrary;
import java.util.List;

/// The functions of all extensions.
public final class ExtensionLibrary implements FunctionLibrary {
    @Override
    public List<Class<?>> classes() {
        return List.of(
                CitextFunctions.class,
                CryptoFunctions.class,
                HstoreConversions.class,
                HstoreFunctions.class,
                PgpFunctions.class,
                RawCiphers.class,
                TrigramFunctions.class,
                UnaccentFunctions.class,
                UuidFunctions.class);
    }
}
