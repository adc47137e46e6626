package dev.wick.protocol;

/**
 * Says that a model has been shown, or has itself written, lines of one version of a file.
 *
 * @param path the file's real path
 * @param hash the SHA-256 of its bytes
 * @param from the first line, counted from 1
 * @param to the last line, or {@link #END}
 * @param encoding the one that the model has named for the file, or ""
 */
public record FileSeen(String path, String hash, long from, long to, String encoding) {
    public static final long END = Integer.MAX_VALUE;

    public static FileSeen whole(String path, String hash) {
        return new FileSeen(path, hash, 1, END, "");
    }

    public FileSeen lines(long first, long last) {
        return new FileSeen(path, hash, first, last, encoding);
    }
}
