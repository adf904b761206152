package io.coppice.coordinator.ddl.context;

/// What a client is told of a statement that has ended.
///
/// @param rows how many it has stored, if it has run a query
public record CommandTag(String text, long rows) {
    public static CommandTag of(String text) {
        return new CommandTag(text, 0);
    }

    public static CommandTag ofQuery(long rows) {
        return new CommandTag("SELECT " + rows, rows);
    }
}
