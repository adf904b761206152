package io.coppice.catalog.model;

import static io.coppice.catalog.model.Privilege.*;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The kinds of object that have an owner. A view counts as a table.
public enum Securable {
    DATABASE,
    SCHEMA,
    TABLE,
    SEQUENCE,
    TYPE,
    ROUTINE,
    OPERATOR;

    /// Empty for an entry on which nothing can be granted.
    public static Optional<Securable> of(Entry entry) {
        return Optional.ofNullable(
                switch (entry) {
                    case Database _ -> DATABASE;
                    case Schema _ -> SCHEMA;
                    case Table _, View _ -> TABLE;
                    case Routine _ -> ROUTINE;
                    case Operator _ -> OPERATOR;
                    case Sequence _ -> SEQUENCE;
                    case UserType _, BaseType _, Domain _, CompositeRelation _ -> TYPE;
                    case Extension _, Cast _, Comments _, Role _, Access _, ServingGroups _ -> null;
                });
    }

    /// What ALL PRIVILEGES means, and what an owner starts with.
    public List<Privilege> privileges() {
        return switch (this) {
            case DATABASE -> List.of(CREATE, TEMPORARY, CONNECT);
            case SCHEMA -> List.of(USAGE, CREATE);
            case TABLE ->
                    List.of(
                            INSERT,
                            SELECT,
                            UPDATE,
                            DELETE,
                            TRUNCATE,
                            REFERENCES,
                            TRIGGER,
                            MAINTAIN);
            case SEQUENCE -> List.of(SELECT, UPDATE, USAGE);
            case OPERATOR -> List.of();
            case TYPE -> List.of(USAGE);
            case ROUTINE -> List.of(Privilege.EXECUTE);
        };
    }

    /// Whether a role's default grants are all that a new object has, and not just additions. Only so can EXECUTE be kept from PUBLIC.
    ///
    /// @param ofDatabase whether they are for a whole database, and not for one schema
    public boolean replacesInitialGrants(boolean ofDatabase) {
        return this == ROUTINE && ofDatabase;
    }

    /// The grants of an object on which nothing has been granted or revoked.
    public List<Access.Grant> initialGrants(long owner) {
        List<Privilege> everyone =
                switch (this) {
                    case DATABASE -> List.of(TEMPORARY, CONNECT);
                    case TYPE -> List.of(USAGE);
                    case ROUTINE -> List.of(Privilege.EXECUTE);
                    case SCHEMA, TABLE, SEQUENCE, OPERATOR -> List.of();
                };
        return Stream.concat(
                        everyone.stream().map(privilege -> grantToAll(privilege, owner)),
                        privileges().stream()
                                .map(privilege -> new Access.Grant(owner, owner, privilege, false)))
                .toList();
    }

    private static Access.Grant grantToAll(Privilege privilege, long owner) {
        return new Access.Grant(Role.PUBLIC, owner, privilege, false);
    }
}
