package io.coppice.engine.types;

/// The names that `regclass` and its kin stand for. Only a coordinator knows them.
public interface ObjectNaming {
    long oidOf(TypeKind kind, String text);

    String nameOf(TypeKind kind, long oid);
}
