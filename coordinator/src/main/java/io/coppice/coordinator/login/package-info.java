/// Passwords: the verifiers that are stored in their place, and the exchange in which a client proves
/// that it knows one (SCRAM-SHA-256, RFC 5802 and RFC 7677).
///
/// Depends only on the engine's errors.
@NullMarked
package io.coppice.coordinator.login;

import org.jspecify.annotations.NullMarked;
