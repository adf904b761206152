package io.coppice.sql.ast;

/// A role as a statement names it.
///
/// @param keyword whether `text` is `current_user`, `current_role` or `session_user`, and no role's own name
public record RoleName(String text, boolean keyword) {
    public boolean isPublic() {
        return text.equals("public");
    }
}
