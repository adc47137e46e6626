package dev.wick.protocol;

/**
 * A request for approval.
 *
 * @param caution why it deserves a second look, or ""
 * @param allowedBy the flags under which it would not have been asked, or ""
 */
public record Question(String id, String title, String caution, String allowedBy, Preview preview) {}
