package dev.wick.os.file;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.IoFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A file's bytes, seen as text whose line ends are all "\n". Changes are spliced into the original bytes, so
 * everything outside them stays exactly as it was, even bytes that do not decode.
 */
public final class TextFile {
    public static final int MAX_BYTES = 16 << 20;

    private static final int LARGE_BYTES = 1 << 20;
    private static final Object LARGE_FILES = new Object();
    private static final int DECODED_CHARS = 4096;
    private static final int ESCAPE_CHARS = 4;
    private static final Pattern NOT_PLAIN_ASCII = Pattern.compile("[^\\x00-\\x7F]|\\\\x[89A-F][0-9A-F]");

    /** Replaces the characters from {@code start} up to {@code end} of {@link #text()}. */
    public record Change(int start, int end, String replacement) {}

    private final byte[] bytes;
    private final Encoding.Reading encoding;
    private final String text;

    /** The line feeds in {@link #text} that stand for "\r\n". */
    private final BitSet pairs = new BitSet();
    /** The line end that most lines have. */
    private final String newline;

    private final boolean hasOneKindOfNewline;

    private TextFile(byte[] bytes, Encoding.Reading encoding) {
        this.bytes = bytes;
        this.encoding = encoding;
        String raw = encoding.decode(bytes);
        int passed = 0;
        for (int at = raw.indexOf("\r\n"); at >= 0; at = raw.indexOf("\r\n", at + 2)) {
            pairs.set(at - passed++);
        }
        String unix = raw.replace("\r\n", "\n");
        long lineEnds = unix.chars().filter(c -> c == '\n').count();
        boolean classicMac = lineEnds == 0 && raw.contains("\r");
        this.hasOneKindOfNewline = raw.length() == unix.length() || raw.length() - unix.length() == lineEnds;
        this.text = classicMac ? raw.replace('\r', '\n') : unix;
        String commonest = 2L * (raw.length() - unix.length()) > lineEnds ? "\r\n" : "\n";
        this.newline = classicMac ? "\r" : commonest;
    }

    /** Empty for binary content. */
    public static Optional<TextFile> of(byte[] bytes) {
        return of(bytes, Encoding.UNNAMED);
    }

    public static Optional<TextFile> of(byte[] bytes, Encoding encoding) {
        return encoding.readingOf(bytes).map(reading -> new TextFile(bytes, reading));
    }

    public static TextFile read(Path file) throws IOException {
        return read(file, Encoding.UNNAMED);
    }

    public static TextFile read(Path file, Encoding encoding) throws IOException {
        return of(readBytes(file), encoding)
                .orElseThrow(() -> IoFailure.about(file, phrase("a binary file, not text")));
    }

    /** Work on a file takes several times its size in memory, so all large files share one lock and take turns. */
    public static Object lockFor(Path file) {
        return file.toFile().length() > LARGE_BYTES ? LARGE_FILES : new Object();
    }

    /** Refuses what would block or exhaust memory: pipes, devices and files over {@link #MAX_BYTES}. */
    public static byte[] readBytes(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw IoFailure.about(
                    file, attributes.isDirectory() ? phrase("a folder, not a file") : phrase("not a regular file"));
        }
        if (attributes.size() > MAX_BYTES) {
            throw tooLarge(file);
        }
        try (InputStream in = Files.newInputStream(file)) {
            // The size is only a forecast: a file may be growing, and those in /proc claim to be empty.
            byte[] expected = new byte[(int) attributes.size()];
            int length = in.readNBytes(expected, 0, expected.length);
            int next = in.read();
            if (next < 0) {
                return length == expected.length ? expected : Arrays.copyOf(expected, length);
            }
            ByteArrayOutputStream grown = new ByteArrayOutputStream();
            grown.write(expected, 0, length);
            grown.write(next);
            grown.writeBytes(in.readNBytes(MAX_BYTES - length));
            if (grown.size() > MAX_BYTES) {
                throw tooLarge(file);
            }
            return grown.toByteArray();
        }
    }

    private static IoFailure tooLarge(Path file) {
        return IoFailure.about(file, phrase("larger than {0} MB; work on it with head, grep or sed", MAX_BYTES >> 20));
    }

    public String text() {
        return text;
    }

    /** This file with other bytes in it, in the same encoding. */
    public TextFile with(byte[] content) {
        return new TextFile(content, encoding);
    }

    public Charset charset() {
        return encoding.charset();
    }

    /** Whether its encoding is unknown, so that its text shows some bytes as escapes. */
    public boolean isEscaped() {
        return encoding.escaped();
    }

    /** Gives the offset in the bytes for each offset in {@link #text()}. They must be asked for in rising order. */
    public IntUnaryOperator byteOffsets() {
        return new Cursor()::advanceTo;
    }

    /**
     * Returns the file's bytes after {@code changes}, which are in order and do not overlap.
     *
     * @return empty if there would be more than {@link #MAX_BYTES}
     * @throws CharacterCodingException if the file's charset lacks a new character, or is unknown and the change could damage what is in it
     */
    public Optional<byte[]> apply(Iterable<Change> changes) throws CharacterCodingException {
        ByteArrayOutputStream result = new ByteArrayOutputStream(bytes.length);
        CharsetEncoder encoder = charset().newEncoder();
        Cursor cursor = new Cursor();
        int copied = 0;
        for (Change wide : changes) {
            Change change = narrowed(wide);
            int start = cursor.advanceTo(change.start());
            boolean startsInEscape = cursor.inText > change.start();
            result.write(bytes, copied, start - copied);
            String replacement = change.replacement().replace("\n", cursor.newlineHere());
            ByteBuffer encoded = encoder.encode(CharBuffer.wrap(replacement));
            if (result.size() + encoded.limit() > MAX_BYTES) {
                return Optional.empty();
            }
            result.write(encoded.array(), encoded.arrayOffset(), encoded.limit());
            copied = cursor.advanceTo(change.end());
            if (isEscaped() && (startsInEscape || !isPlainAscii(start, copied, replacement))) {
                throw new CharacterCodingException();
            }
        }
        result.write(bytes, copied, bytes.length - copied);
        return result.size() > MAX_BYTES ? Optional.empty() : Optional.of(result.toByteArray());
    }

    /** In encodings such as Big5, the byte after one outside ASCII may belong to it, though it looks like a digit or a letter. */
    private boolean isPlainAscii(int start, int end, String replacement) {
        boolean mayPartCharacter = start > 0 && start < bytes.length && bytes[start - 1] < 0 && bytes[start] >= '0';
        return !mayPartCharacter
                && IntStream.range(start, end).allMatch(at -> bytes[at] >= 0)
                && !NOT_PLAIN_ASCII.matcher(replacement).find();
    }

    /** Leaves out what the old and new text share at either end, never parting a surrogate pair. */
    private Change narrowed(Change change) {
        String replacement = change.replacement();
        int shortest = Math.min(change.end() - change.start(), replacement.length());
        int head = 0;
        while (head < shortest && text.charAt(change.start() + head) == replacement.charAt(head)) {
            head++;
        }
        if (head > 0 && Character.isHighSurrogate(replacement.charAt(head - 1))) {
            head--;
        }
        int tail = 0;
        while (head + tail < shortest
                && text.charAt(change.end() - 1 - tail) == replacement.charAt(replacement.length() - 1 - tail)) {
            tail++;
        }
        if (tail > 0 && Character.isLowSurrogate(replacement.charAt(replacement.length() - tail))) {
            tail--;
        }
        return new Change(
                change.start() + head, change.end() - tail, replacement.substring(head, replacement.length() - tail));
    }

    /** Walks forward through the text and the bytes in step. */
    private final class Cursor {
        private final CharsetDecoder decoder = charset()
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE);
        private final ByteBuffer input = ByteBuffer.wrap(bytes).position(encoding.bomLength());
        private final CharBuffer decoded = CharBuffer.allocate(DECODED_CHARS);
        private int inText;

        /** The next line feed in {@link #text}, or its end. It is kept, since a giant line may hold many changes. */
        private int lineEnd = -1;

        /** In a file of mixed line ends, new lines take after the line that they are put into. */
        String newlineHere() {
            if (hasOneKindOfNewline) {
                return newline;
            }
            if (lineEnd < inText) {
                int next = text.indexOf('\n', inText);
                lineEnd = next < 0 ? text.length() : next;
            }
            if (lineEnd == text.length()) {
                return newline;
            }
            return pairs.get(lineEnd) ? "\r\n" : "\n";
        }

        /** Returns the byte offset of {@code textOffset}. */
        int advanceTo(int textOffset) {
            if (isEscaped()) {
                return advanceOverEscapes(textOffset);
            }
            int chars = 0;
            for (; inText < textOffset; inText++) {
                chars += pairs.get(inText) ? 2 : 1;
            }
            do {
                decoder.decode(input, decoded.clear().limit(Math.min(chars, DECODED_CHARS)), true);
                chars -= decoded.position();
            } while (chars > 0 && decoded.position() > 0);
            return input.position();
        }

        /** From the middle of an escape, it goes on to its end. */
        private int advanceOverEscapes(int textOffset) {
            int at = input.position();
            while (inText < textOffset) {
                int c = text.codePointAt(inText);
                if (c == '\\' && bytes[at] < 0) {
                    inText += ESCAPE_CHARS;
                    at++;
                } else {
                    at += c < 0x80
                            ? (pairs.get(inText) ? 2 : 1)
                            : Character.toString(c).getBytes(UTF_8).length;
                    inText += Character.charCount(c);
                }
            }
            return input.position(at).position();
        }
    }
}
