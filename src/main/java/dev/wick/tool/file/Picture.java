package dev.wick.tool.file;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Phrase;
import dev.wick.protocol.Image;
import dev.wick.tool.ToolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;

/** An image file in a format that models take, known by its content. A side is 0 if the header does not give it. */
public record Picture(String format, int width, int height, ByteBuffer bytes) {
    /** 5 MB once in base64. */
    private static final int MAX_BYTES = 5 * 1024 * 1024 / 4 * 3;

    private static final int MAX_SIDE = 8000;

    /** Services refuse more once a request has many images, and scale down to about this size anyway. */
    private static final int USEFUL_SIDE = 2000;

    private static final int SMALLEST_SIDE = 400;

    public static Optional<Picture> of(byte[] content) {
        String head = new String(content, 0, Math.min(content.length, 16), StandardCharsets.ISO_8859_1);
        ByteBuffer big = ByteBuffer.wrap(content);
        ByteBuffer little = ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN);
        try {
            if (head.startsWith("\u0089PNG\r\n")) {
                return Optional.of(new Picture("png", big.getInt(16), big.getInt(20), big));
            }
            if (head.startsWith("GIF87a") || head.startsWith("GIF89a")) {
                return Optional.of(new Picture("gif", little.getChar(6), little.getChar(8), big));
            }
            if (head.startsWith("\u00ff\u00d8\u00ff")) {
                return Optional.of(jpeg(big));
            }
            if (head.startsWith("RIFF") && head.startsWith("WEBPVP8", 8)) {
                return Optional.of(webp(little));
            }
            return Optional.empty();
        } catch (IndexOutOfBoundsException truncated) {
            return Optional.empty();
        }
    }

    public Phrase describe() {
        return phrase("{0} image, {1}x{2}", format.toUpperCase(Locale.ROOT), width, height);
    }

    /** Names this picture, and the size at which it is {@code sent} if that is another. */
    public String describeAs(Picture sent) {
        return describe().english()
                + (sent.side() == side() ? "" : ", scaled down to " + sent.width + "x" + sent.height);
    }

    /** This picture at a size that every service takes. It stays as it is if Java cannot decode it. */
    public Picture fitted() {
        if (side() <= USEFUL_SIDE && bytes.limit() <= MAX_BYTES) {
            return this;
        }
        return Thumbnails.of(this, Math.min(side(), USEFUL_SIDE), MAX_BYTES).orElse(this);
    }

    /** For an image that a server has refused as too large. Empty if it cannot be made smaller and stay of use. */
    public static Optional<Image> smaller(Image image) {
        Optional<Picture> picture;
        try {
            picture = of(Base64.getDecoder().decode(image.base64()));
        } catch (IllegalArgumentException damaged) {
            return Optional.empty();
        }
        if (picture.isEmpty() || picture.get().side() < 2 * SMALLEST_SIDE) {
            return Optional.empty();
        }
        int side = picture.get().side();
        return Thumbnails.of(picture.get(), side > USEFUL_SIDE ? USEFUL_SIDE : side / 2, MAX_BYTES)
                .map(Picture::encoded);
    }

    public Image toImage() throws ToolException {
        Picture sent = fitted();
        if (sent.bytes.limit() > MAX_BYTES || sent.side() > MAX_SIDE) {
            throw new ToolException("The " + describe().english() + ", of " + bytes.limit() / 1024
                    + " KB, is too large to send: the limits are " + MAX_BYTES / 1024 + " KB and " + MAX_SIDE
                    + " pixels a side. wick could not scale it down, so do that with a command first.");
        }
        return sent.encoded();
    }

    int side() {
        return Math.max(width, height);
    }

    private Image encoded() {
        return new Image(
                "image/" + format,
                UTF_8.decode(Base64.getEncoder().encode(bytes.duplicate())).toString());
    }

    /** Skips from segment to segment until a frame header. */
    private static Picture jpeg(ByteBuffer bytes) {
        for (int at = 2; at + 9 <= bytes.limit(); at += 2 + bytes.getChar(at + 2)) {
            int marker = bytes.getChar(at);
            if (marker >= 0xFFC0 && marker <= 0xFFCF && marker != 0xFFC4 && marker != 0xFFC8 && marker != 0xFFCC) {
                return new Picture("jpeg", bytes.getChar(at + 7), bytes.getChar(at + 5), bytes);
            }
        }
        return new Picture("jpeg", 0, 0, bytes);
    }

    private static Picture webp(ByteBuffer bytes) {
        return switch (bytes.get(15)) {
            case 'X' -> new Picture("webp", 1 + (bytes.getInt(23) >>> 8), 1 + (bytes.getInt(26) >>> 8), bytes);
            case 'L' ->
                new Picture("webp", 1 + (bytes.getInt(21) & 0x3FFF), 1 + ((bytes.getInt(21) >> 14) & 0x3FFF), bytes);
            default -> new Picture("webp", bytes.getChar(26) & 0x3FFF, bytes.getChar(28) & 0x3FFF, bytes);
        };
    }
}
