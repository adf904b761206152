package io.coppice.coordinator.wire;

import io.coppice.coordinator.login.ScramVerifier;
import io.coppice.transport.Address;
import org.jspecify.annotations.Nullable;

/// Where clients connect, and what they must show.
///
/// @param address with port zero for any free port
/// @param tls if given, a client on another machine must use it
/// @param adminPassword see [Passwords#fromFile]
public record ClientAccess(
        Address address, @Nullable ServerCertificate tls, @Nullable ScramVerifier adminPassword) {}
