package dev.wick.undo.store;

import dev.wick.protocol.FileDelta;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** What is at a path. {@code content} is a file's hash or a link's target. */
public record Version(Kind kind, int mode, String content) {
    enum Kind {
        NOTHING,
        FOLDER,
        LINK,
        FILE
    }

    /** For what has no mode, and for folders in older logs. */
    public static final int NO_MODE = -1;

    public static final Version NOTHING = new Version(Kind.NOTHING, NO_MODE, "");
    private static final int HASH_CHARS = 64;
    private static final String FOLDER = "folder";
    private static final String LINK = "link:";
    private static final Pattern OCTAL = Pattern.compile("[0-7]{1,5}");

    public static boolean isHash(String text) {
        boolean isHash = text.length() == HASH_CHARS;
        for (int i = 0; isHash && i < HASH_CHARS; i++) {
            isHash = HexFormat.isHexDigit(text.charAt(i));
        }
        return isHash;
    }

    public static Version folder(int mode) {
        return new Version(Kind.FOLDER, mode, "");
    }

    public static Version link(String target) {
        return new Version(Kind.LINK, NO_MODE, target);
    }

    public static Version file(int mode, String hash) {
        return new Version(Kind.FILE, mode, hash);
    }

    /** Reads one side of a {@link FileDelta}. Damaged text becomes a file that is not stored, so undo leaves it alone. */
    static Version parse(String text, String folderMode) {
        if (text.isEmpty()) {
            return NOTHING;
        }
        if (text.equals(FOLDER)) {
            return folder(parseMode(folderMode));
        }
        if (text.startsWith(LINK)) {
            return link(text.substring(LINK.length()));
        }
        int colon = text.indexOf(':');
        return file(parseMode(text.substring(0, Math.max(0, colon))), text.substring(colon + 1));
    }

    String text() {
        return switch (kind) {
            case NOTHING -> "";
            case FOLDER -> FOLDER;
            case LINK -> LINK + content;
            case FILE -> Integer.toOctalString(mode) + ":" + content;
        };
    }

    String folderMode() {
        return isFolder() && mode != NO_MODE ? Integer.toOctalString(mode) : "";
    }

    public boolean exists() {
        return kind != Kind.NOTHING;
    }

    public boolean isFolder() {
        return kind == Kind.FOLDER;
    }

    public boolean isLink() {
        return kind == Kind.LINK;
    }

    public boolean isFile() {
        return kind == Kind.FILE;
    }

    private static int parseMode(String octal) {
        return OCTAL.matcher(octal).matches() ? Integer.parseInt(octal, 8) : NO_MODE;
    }
}
