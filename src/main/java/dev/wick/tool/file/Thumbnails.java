package dev.wick.tool.file;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Scales pictures down. Each new pixel is the mean of those that it covers, which keeps the text of a screenshot readable. */
final class Thumbnails {
    /** A larger picture would take too long to decode. */
    private static final long MAX_PIXELS = 250_000_000;

    private static final int MAX_SIDE = 65_535;

    /** Of a larger picture only every second or third pixel is read, and so on. */
    private static final int MAX_PIXELS_IN_MEMORY = 9_000_000;

    /** Calls that run together would otherwise each hold a decoded picture. */
    private static final Semaphore TURN = new Semaphore(1);

    private Thumbnails() {}

    /** Empty if the picture cannot be decoded, or this Java has no imaging libraries. */
    static Optional<Picture> of(Picture picture, int side, int maxBytes) {
        long pixels = (long) picture.width() * picture.height();
        if (Math.min(picture.width(), picture.height()) <= 0 || pixels > MAX_PIXELS || picture.side() > MAX_SIDE) {
            return Optional.empty();
        }
        TURN.acquireUninterruptibly();
        try {
            BufferedImage small =
                    scaled(decode(picture, (int) Math.ceil(Math.sqrt((double) pixels / MAX_PIXELS_IN_MEMORY))), side);
            byte[] bytes = encode(small, picture.format().equals("jpeg") ? "jpeg" : "png");
            if (bytes.length > maxBytes) {
                bytes = encode(small, "jpeg");
            }
            return Picture.of(picture.format().equals("jpeg") ? withExifOf(picture.bytes(), bytes) : bytes);
        } catch (IOException | RuntimeException | LinkageError e) {
            return Optional.empty(); // the decoders report damage with exceptions of many kinds
        } finally {
            TURN.release();
        }
    }

    private static BufferedImage decode(Picture picture, int step) throws IOException {
        ImageReader reader =
                ImageIO.getImageReadersByFormatName(picture.format()).next();
        try (ImageInputStream in = new MemoryCacheImageInputStream(
                new ByteArrayInputStream(picture.bytes().array()))) {
            reader.setInput(in, true, true);
            if (reader.getWidth(0) > picture.width() || reader.getHeight(0) > picture.height()) {
                throw new IOException("the picture is larger than its header says");
            }
            ImageReadParam sparse = reader.getDefaultReadParam();
            sparse.setSourceSubsampling(step, step, 0, 0);
            return reader.read(0, sparse);
        } finally {
            reader.dispose();
        }
    }

    /** Graphics2D could do this, but it would connect to the display. What is transparent becomes white. */
    private static BufferedImage scaled(BufferedImage large, int side) {
        double factor = Math.min(1, (double) side / Math.max(large.getWidth(), large.getHeight()));
        int width = (int) Math.max(1, Math.round(large.getWidth() * factor));
        int height = (int) Math.max(1, Math.round(large.getHeight() * factor));
        BufferedImage small = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < height; y++) {
            int top = y * large.getHeight() / height;
            int rows = (y + 1) * large.getHeight() / height - top;
            int[] band = large.getRGB(0, top, large.getWidth(), rows, null, 0, large.getWidth());
            for (int x = 0; x < width; x++) {
                small.setRGB(
                        x,
                        y,
                        mean(band, large.getWidth(), x * large.getWidth() / width, (x + 1) * large.getWidth() / width));
            }
        }
        return small;
    }

    private static int mean(int[] band, int rowLength, int left, int right) {
        int mean = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            int sum = 0;
            for (int row = 0; row < band.length; row += rowLength) {
                for (int i = row + left; i < row + right; i++) {
                    int alpha = band[i] >>> 24;
                    sum += (band[i] >> shift & 0xFF) * alpha / 255 + 255 - alpha;
                }
            }
            mean |= (sum / (band.length / rowLength * (right - left))) << shift;
        }
        return mean;
    }

    private static byte[] encode(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(image, format, out);
        }
        return bytes.toByteArray();
    }

    /** A camera stores a photo as its sensor lies, and says in the Exif segment which way is up. */
    private static byte[] withExifOf(ByteBuffer original, byte[] jpeg) {
        for (int at = 2;
                at + 8 <= original.limit() && original.getChar(at) >= 0xFFE0;
                at += 2 + original.getChar(at + 2)) {
            if (original.getChar(at) == 0xFFE1 && original.getInt(at + 4) == 0x45786966) { // "Exif"
                int length = 2 + original.getChar(at + 2);
                return ByteBuffer.allocate(jpeg.length + length)
                        .put(jpeg, 0, 2)
                        .put(original.slice(at, length))
                        .put(jpeg, 2, jpeg.length - 2)
                        .array();
            }
        }
        return jpeg;
    }
}
