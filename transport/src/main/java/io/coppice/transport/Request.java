package io.coppice.transport;

/// A record that asks a node for a reply. Its simple name identifies it on the wire.
///
/// @param <R> the reply: a record, an enum or a boxed primitive, never a generic type
@SuppressWarnings("UnusedTypeParameter") // It types the calls, and tells how to decode the reply.
public interface Request<R> {}
