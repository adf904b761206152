package io.coppice.coordinator.login;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Role;
import io.coppice.engine.types.Times;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Which password each role must give.
///
/// @param fromFile that of the bootstrap role, whatever it is called and whatever the catalog says.
///     If it is given, a role without a password cannot log in
public record Passwords(@Nullable ScramVerifier fromFile) {
    /// Whether a role's password is kept outside the catalog, so that no statement can change it.
    public boolean isInFile(Role role) {
        return fromFile != null && role.oid() == Role.BOOTSTRAP;
    }

    /// What a client must prove that it knows; empty if nothing. An expired password matches nothing.
    public Optional<ScramVerifier> demandedOf(String user, Catalog catalog) {
        Role role = catalog.findRole(user).orElse(null);
        if (role == null || (role.verifier() == null && !isInFile(role))) {
            return fromFile == null ? Optional.empty() : Optional.of(ScramVerifier.decoy(user));
        }
        if (role.validUntil() != null && role.validUntil() < Times.now()) {
            return Optional.of(ScramVerifier.decoy(user));
        }
        return isInFile(role)
                ? Optional.ofNullable(fromFile)
                : Optional.ofNullable(role.verifier()).map(ScramVerifier::of);
    }
}
