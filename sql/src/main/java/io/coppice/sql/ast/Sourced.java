package io.coppice.sql.ast;

/// A node with the text that it was parsed from, for the catalog to store or a cache to key on.
public record Sourced<T>(T node, String text) {}
