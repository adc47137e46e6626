package dev.wick.os.file;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Resources;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Turns bytes into text: by their byte-order mark, else as UTF-8, else by the encoding that somebody has named. Nothing is
 * guessed. A line that none of these can read shows its bytes outside ASCII as escapes such as {@code \xE9}.
 *
 * @param isForOneFile whether it was named for these very bytes, and not by the setting
 */
public record Encoding(Optional<Charset> named, boolean isForOneFile) {
    public static final Encoding UNNAMED = new Encoding(Optional.empty(), false);

    private static final int SAMPLE = 8192;

    /** How some bytes are read. If they are {@code escaped}, the charset is UTF-8, and not all of their lines are. */
    record Reading(Charset charset, int bomLength, boolean escaped) {
        String decode(byte[] bytes) {
            return escaped ? UNNAMED.byLine(bytes) : new String(bytes, bomLength, bytes.length - bomLength, charset);
        }
    }

    private record Mark(String hex, String charset) {}

    /** The mark of UTF-32LE starts like that of UTF-16LE, so it comes first. */
    private static final List<Mark> MARKS = List.of(
            new Mark("efbbbf", "UTF-8"),
            new Mark("fffe0000", "UTF-32LE"),
            new Mark("0000feff", "UTF-32BE"),
            new Mark("fffe", "UTF-16LE"),
            new Mark("feff", "UTF-16BE"));

    /** Empty for an unknown name, and for an encoding that switches between states, since an edit could not be spliced into it. */
    public static Optional<Encoding> called(String name, boolean isForOneFile) {
        String given = name.strip();
        try {
            Charset charset = Charset.forName(Resources.json("encodings.json")
                    .get(given.toLowerCase(Locale.ROOT))
                    .text(given));
            boolean isUsable = charset.canEncode() && !charset.name().contains("2022");
            return isUsable ? Optional.of(new Encoding(Optional.of(charset), isForOneFile)) : Optional.empty();
        } catch (IllegalArgumentException unknown) {
            return Optional.empty();
        }
    }

    public static boolean isBinary(byte[] bytes) {
        return marked(bytes).isEmpty()
                && IntStream.range(0, Math.min(bytes.length, SAMPLE)).anyMatch(i -> bytes[i] == 0);
    }

    /** For a command's output, whose lines may come from files in several encodings. */
    public String decodeOutput(byte[] bytes) {
        Optional<Reading> marked = marked(bytes);
        if (marked.isPresent() && marked.get().bomLength() % 2 == 0) {
            return marked.get().decode(bytes);
        }
        String text = new String(bytes, UTF_8);
        return text.indexOf('\uFFFD') < 0 ? text : byLine(bytes);
    }

    /** Empty for binary content. */
    Optional<Reading> readingOf(byte[] bytes) {
        Optional<Reading> marked = marked(bytes);
        if (marked.isPresent()) {
            return marked;
        }
        Charset charset = named.orElse(UTF_8);
        Optional<Reading> asNamed = Optional.of(new Reading(charset, 0, false));
        if (isBinary(bytes)) {
            return isForOneFile && isWide() && decodes(charset, bytes) ? asNamed : Optional.empty();
        }
        if (decodes(UTF_8, bytes)) {
            // Plain ASCII fits any encoding, so the name decides what an edit will write.
            return isForOneFile && !isWide() && decodes(US_ASCII, bytes)
                    ? asNamed
                    : Optional.of(new Reading(UTF_8, 0, false));
        }
        boolean isDamagedUtf8 = isForOneFile && charset.equals(UTF_8);
        return isDamagedUtf8 || decodes(charset, bytes) ? asNamed : Optional.of(new Reading(UTF_8, 0, true));
    }

    /** Whether even ASCII takes several bytes in it. */
    public boolean isWide() {
        return named.isPresent() && "a".getBytes(named.get()).length > 1;
    }

    private static Optional<Reading> marked(byte[] bytes) {
        String start = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
        for (Mark mark : MARKS) {
            if (start.startsWith(mark.hex())) {
                return Optional.of(
                        new Reading(Charset.forName(mark.charset()), mark.hex().length() / 2, false));
            }
        }
        return Optional.empty();
    }

    private String byLine(byte[] bytes) {
        StringBuilder text = new StringBuilder(bytes.length);
        for (int start = 0, end = 0; start < bytes.length; start = end) {
            while (end < bytes.length && bytes[end] != '\n') {
                end++;
            }
            text.append(line(Arrays.copyOfRange(bytes, start, end)));
            if (end++ < bytes.length) {
                text.append('\n');
            }
        }
        return text.toString();
    }

    private String line(byte[] bytes) {
        ByteBuffer rest = ByteBuffer.wrap(bytes);
        CharBuffer text = CharBuffer.allocate(bytes.length);
        boolean isUtf8 = !UTF_8.newDecoder().decode(rest, text, false).isError();
        if (rest.hasRemaining() && named.isPresent() && decodes(named.get(), bytes)) {
            return new String(bytes, named.get());
        }
        // A line that was cut inside a character keeps its start. In any other, what looks like UTF-8 may be chance.
        StringBuilder shown = new StringBuilder(isUtf8 ? text.flip() : "");
        for (int at = isUtf8 ? rest.position() : 0; at < bytes.length; at++) {
            if (bytes[at] < 0) {
                shown.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(bytes[at]));
            } else {
                shown.append((char) bytes[at]);
            }
        }
        return shown.toString();
    }

    private static boolean decodes(Charset charset, byte[] bytes) {
        CharsetDecoder decoder = charset.newDecoder();
        ByteBuffer input = ByteBuffer.wrap(bytes);
        CharBuffer discarded = CharBuffer.allocate(Math.min(SAMPLE, bytes.length + 2));
        CoderResult result = CoderResult.OVERFLOW;
        while (result.isOverflow()) {
            result = decoder.decode(input, discarded.clear(), true);
        }
        return !result.isError();
    }
}
