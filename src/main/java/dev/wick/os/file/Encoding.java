package dev.wick.os.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** How a text file is stored: its charset, and the length of its byte-order mark. */
public record Encoding(Charset charset, int bomLength) {

    private static final int SAMPLE = 8192;

    private record Mark(String hex, String charset) {}

    /** The mark of UTF-32LE starts like that of UTF-16LE, so it comes first. */
    private static final List<Mark> MARKS = List.of(
            new Mark("efbbbf", "UTF-8"),
            new Mark("fffe0000", "UTF-32LE"),
            new Mark("0000feff", "UTF-32BE"),
            new Mark("fffe", "UTF-16LE"),
            new Mark("feff", "UTF-16BE"));

    /** Empty for binary content. */
    public static Optional<Encoding> detect(byte[] bytes) {
        String start = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
        for (Mark mark : MARKS) {
            if (start.startsWith(mark.hex())) {
                return Optional.of(
                        new Encoding(Charset.forName(mark.charset()), mark.hex().length() / 2));
            }
        }
        int[] zeros = new int[2];
        for (int i = 0; i < Math.min(bytes.length, SAMPLE); i++) {
            zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
        }
        if (zeros[0] + zeros[1] > 0) {
            return unmarkedUtf16(bytes, zeros[0], zeros[1]);
        }
        return Optional.of(new Encoding(isMostlyUtf8(bytes) ? UTF_8 : LegacyCharsets.guess(bytes), 0));
    }

    public String decode(byte[] bytes) {
        return new String(bytes, bomLength, bytes.length - bomLength, charset);
    }

    /** UTF-16 text with ASCII in it has its zero bytes on one side, and decodes to no control characters. */
    private static Optional<Encoding> unmarkedUtf16(byte[] bytes, int evenZeros, int oddZeros) {
        int most = Math.max(evenZeros, oddZeros);
        if (bytes.length % 2 != 0
                || most < 4 * Math.min(evenZeros, oddZeros)
                || most < Math.max(2, Math.min(bytes.length, SAMPLE) / 10)) {
            return Optional.empty();
        }
        Encoding guess = new Encoding(oddZeros > evenZeros ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE, 0);
        boolean binary =
                guess.decode(bytes).chars().anyMatch(c -> c == 0xFFFD || (c < ' ' && !Character.isWhitespace(c)));
        return binary ? Optional.empty() : Optional.of(guess);
    }

    /** Tolerates a few stray bytes among many good characters. */
    private static boolean isMostlyUtf8(byte[] bytes) {
        if (LegacyCharsets.decodes(UTF_8, bytes)) {
            return true;
        }
        String text = new String(bytes, UTF_8);
        long stray = text.chars().filter(c -> c == 0xFFFD).count();
        return text.chars().filter(c -> c >= 0x80).count() >= 5 * stray;
    }
}
