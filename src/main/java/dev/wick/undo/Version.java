package dev.wick.undo;

import java.nio.file.Path;

/** What is at a path. Its text form goes into the log: "", "folder", "link:TARGET" or "MODE:HASH", with the mode in octal. */
record Version(String text) {
    static final Version NOTHING = new Version("");
    static final Version FOLDER = new Version("folder");

    private static final String LINK = "link:";

    static Version link(Path target) {
        return new Version(LINK + target);
    }

    static Version file(int mode, String hash) {
        return new Version(Integer.toOctalString(mode) + ":" + hash);
    }

    boolean isLink() {
        return text.startsWith(LINK);
    }

    boolean isFile() {
        return !isLink() && text.contains(":");
    }

    /** A file's hash, or a link's target. */
    String content() {
        return text.substring(text.indexOf(':') + 1);
    }

    int mode() {
        return Integer.parseInt(text.substring(0, text.indexOf(':')), 8);
    }
}
