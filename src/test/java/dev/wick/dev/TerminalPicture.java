package dev.wick.dev;

import dev.wick.text.Cells;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** Draws what tmux captured, cell by cell. It needs the fonts DejaVu Sans Mono and Noto Sans CJK. */
final class TerminalPicture {
    private static final int CELL_WIDTH = 12;
    private static final int CELL_HEIGHT = 24;
    private static final int MARGIN = 18;
    private static final Color BACKGROUND = new Color(0x16161a);
    private static final Color FOREGROUND = new Color(0xe4e4e4);
    private static final Pattern TOKEN = Pattern.compile("\033\\[([\\d;]*)m|\\X");

    private final BufferedImage image;
    private final Graphics2D graphics;
    private final Set<Integer> attributes = new HashSet<>();
    private Color color = FOREGROUND;

    TerminalPicture(int columns, int rows) {
        image = new BufferedImage(
                columns * CELL_WIDTH + 2 * MARGIN, rows * CELL_HEIGHT + 2 * MARGIN, BufferedImage.TYPE_INT_ARGB);
        graphics = image.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setColor(BACKGROUND);
        graphics.fillRoundRect(0, 0, image.getWidth(), image.getHeight(), 24, 24);
        graphics.translate(MARGIN, MARGIN);
    }

    void draw(String capture, int caretColumn, int caretRow, Path file) throws IOException {
        List<String> rows = capture.lines().toList();
        for (int y = 0; y < rows.size(); y++) {
            int x = 0;
            for (Matcher token = TOKEN.matcher(rows.get(y)); token.find(); ) {
                if (token.group(1) != null) {
                    select(Stream.of(token.group(1).split(";"))
                            .mapToInt(code -> code.isEmpty() ? 0 : Integer.parseInt(code))
                            .iterator());
                } else {
                    glyph(token.group(), x * CELL_WIDTH, y * CELL_HEIGHT);
                    x += Cells.width(token.group());
                }
            }
        }
        graphics.setColor(FOREGROUND);
        graphics.fillRect(caretColumn * CELL_WIDTH, caretRow * CELL_HEIGHT + 2, 2, CELL_HEIGHT - 4);
        ImageIO.write(image, "png", file.toFile());
    }

    private void select(PrimitiveIterator.OfInt codes) {
        while (codes.hasNext()) {
            int code = codes.nextInt();
            if (code == 38 && codes.nextInt() == 2) {
                color = new Color(codes.nextInt(), codes.nextInt(), codes.nextInt());
            } else if (code == 0 || code == 39) {
                color = FOREGROUND;
                attributes.removeIf(attribute -> code == 0);
            } else {
                attributes.add(code);
            }
        }
    }

    private void glyph(String glyph, int x, int y) {
        int style = (attributes.contains(1) ? Font.BOLD : 0) | (attributes.contains(3) ? Font.ITALIC : 0);
        graphics.setFont(Stream.of("DejaVu Sans Mono", "Noto Sans CJK SC", "DejaVu Sans")
                .map(family -> new Font(family, style, Cells.width(glyph) == 2 ? 22 : 20))
                .filter(font -> font.canDisplayUpTo(glyph) < 0)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No font has " + glyph)));
        graphics.setColor(attributes.contains(2) ? color.darker() : color);
        if (attributes.contains(7)) {
            graphics.fillRect(x, y, Cells.width(glyph) * CELL_WIDTH, CELL_HEIGHT);
            graphics.setColor(BACKGROUND);
        }
        graphics.drawString(glyph, x, y + 19);
        if (attributes.contains(4)) {
            graphics.fillRect(x, y + 22, Cells.width(glyph) * CELL_WIDTH, 1);
        }
    }
}
