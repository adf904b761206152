package io.coppice.catalog.model;

import io.coppice.engine.types.RangeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// One of PostgreSQL's operator classes. Most are only checked and kept for dumps, as each B-tree class orders values
/// as an index here does anyway.
///
/// @param isDefault whether a key of the type that it was found for has it unasked
/// @param extension that which it comes with, if any
public record OperatorClass(
        Index.Kind method, String name, boolean isDefault, @Nullable String extension) {
    private static final Set<TypeKind> STRINGS = EnumSet.of(TypeKind.TEXT, TypeKind.VARCHAR);

    /// That of a key, if its type suits it.
    public static Optional<OperatorClass> of(Index.Kind method, Index.Key key) {
        return find(method, key.type(), key.operatorClass());
    }

    /// @param name null for the default one
    public static Optional<OperatorClass> find(
            Index.Kind method, SqlType type, @Nullable String name) {
        return accepting(method, type).stream()
                .filter(each -> name == null ? each.isDefault : each.name.equals(name))
                .findFirst();
    }

    public static List<OperatorClass> accepting(Index.Kind method, SqlType type) {
        Listing found = new Listing(method, type.base(), new ArrayList<>());
        switch (method) {
            case BTREE, HASH, BLOOM, PROJECTION -> found.ordered();
            case BRIN -> found.brin();
            case GIN -> found.gin();
            case GIST -> found.gist();
            case SPGIST -> found.spgist();
        }
        return found.classes();
    }

    private record Listing(Index.Kind method, SqlType type, List<OperatorClass> classes) {
        private void ordered() {
            if (type.isComparable()) {
                usual(stem() + "_ops", null);
            }
            if (isString()) {
                others("varchar_ops", "text_pattern_ops", "varchar_pattern_ops");
            } else if (type.kind() == TypeKind.BPCHAR) {
                others("bpchar_pattern_ops");
            }
        }

        private void brin() {
            if (isNetwork() || type instanceof RangeType) {
                usual(stem() + "_inclusion_ops", null);
            }
            if (isScalar()) {
                classes.add(new OperatorClass(method, stem() + "_minmax_ops", !isNetwork(), null));
                others(stem() + "_minmax_multi_ops", stem() + "_bloom_ops");
            }
        }

        private void gin() {
            switch (type.kind()) {
                case ARRAY, TSVECTOR -> usual(stem() + "_ops", null);
                case HSTORE -> usual("gin_hstore_ops", null);
                case JSONB -> {
                    usual("jsonb_ops", null);
                    others("jsonb_path_ops");
                }
                default -> scalar(stem() + "_ops");
            }
        }

        private void gist() {
            if (isRange()) {
                usual(stem() + "_ops", null);
            }
            switch (type.kind()) {
                case TSVECTOR, TSQUERY -> usual(stem() + "_ops", null);
                case HSTORE -> usual("gist_hstore_ops", null);
                default -> scalar("gist_" + stem() + "_ops");
            }
            if (isNetwork()) {
                others("inet_ops");
            }
        }

        private void spgist() {
            if (isString() || isNetwork() || type instanceof RangeType) {
                usual(stem() + "_ops", null);
            }
        }

        private void scalar(String name) {
            if (isScalar()) {
                usual(name, "btree_" + method.method());
            }
            if (isString() || type.kind() == TypeKind.CITEXT) {
                classes.add(
                        new OperatorClass(method, method.method() + "_trgm_ops", false, "pg_trgm"));
            }
        }

        private void usual(String name, @Nullable String extension) {
            classes.add(new OperatorClass(method, name, true, extension));
        }

        private void others(String... names) {
            for (String name : names) {
                classes.add(new OperatorClass(method, name, false, null));
            }
        }

        private boolean isScalar() {
            return switch (type.kind()) {
                case ARRAY, RECORD, JSONB, TSVECTOR, TSQUERY, CITEXT, HSTORE -> false;
                default -> type.isComparable() && !isRange();
            };
        }

        private boolean isString() {
            return STRINGS.contains(type.kind());
        }

        private boolean isNetwork() {
            return type.kind() == TypeKind.INET || type.kind() == TypeKind.CIDR;
        }

        private boolean isRange() {
            return TypeCategory.of(type) == TypeCategory.RANGE;
        }

        private String stem() {
            if (isRange()) {
                return type instanceof RangeType ? "range" : "multirange";
            }
            TypeKind ordered =
                    isString() ? TypeKind.TEXT : isNetwork() ? TypeKind.INET : type.kind();
            return ordered.name().toLowerCase(Locale.ROOT);
        }
    }
}
