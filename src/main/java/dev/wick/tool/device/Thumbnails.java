package dev.wick.tool.device;

import dev.wick.tool.file.Picture;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Scales down a photo that is too large for a model, as a phone's camera takes them. */
final class Thumbnails {
    private static final int LONGEST_SIDE = 2000;

    private Thumbnails() {}

    /** Returns {@code photo} itself if it cannot be decoded, or this Java has no imaging libraries. */
    static Picture of(Picture photo) {
        int step = (Math.max(photo.width(), photo.height()) + LONGEST_SIDE - 1) / LONGEST_SIDE;
        try (ImageInputStream in = new MemoryCacheImageInputStream(
                new ByteArrayInputStream(photo.bytes().array()))) {
            ImageReader reader = ImageIO.getImageReadersByFormatName("jpeg").next();
            reader.setInput(in, true, true);
            ImageReadParam sparse = reader.getDefaultReadParam(); // so that the whole image is never in memory
            sparse.setSourceSubsampling(Math.max(1, step), Math.max(1, step), 0, 0);
            BufferedImage small = reader.read(0, sparse);
            reader.dispose();
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            ImageIO.setUseCache(false);
            ImageIO.write(small, "jpeg", out);
            return Picture.of(out.toByteArray()).orElse(photo);
        } catch (IOException | LinkageError e) {
            return photo;
        }
    }
}
