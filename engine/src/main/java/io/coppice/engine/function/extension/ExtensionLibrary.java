package io.coppice.engine.function.extension;

import io.coppice.engine.function.FunctionLibrary;
import java.util.List;

/// The functions of all extensions.
public final class ExtensionLibrary implements FunctionLibrary {
    @Override
    public List<Class<?>> classes() {
        return List.of(
                CryptoFunctions.class,
                TrigramFunctions.class,
                UnaccentFunctions.class,
                UuidFunctions.class);
    }
}
