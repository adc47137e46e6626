package dev.wick.front.tui.term;

import static org.assertj.core.api.Assertions.assertThat;

import com.googlecode.lanterna.TextCharacter;
import com.googlecode.lanterna.TextColor;
import dev.wick.config.ConfigException;
import dev.wick.text.Role;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds every built-in theme, at each depth, to WCAG's ratio of contrast on the background that it is made for. */
class ContrastTest {
    /** For 16 colours, xterm's palette is measured on its own black or white. */
    private static final Map<String, Integer> BACKGROUNDS = Map.of(
            "dark",
            0x1e1e1e,
            "light",
            0xffffff,
            "high-contrast",
            0,
            "mono",
            0x1e1e1e,
            "catppuccin",
            0x1e1e2e,
            "dracula",
            0x282a36,
            "gruvbox",
            0x282828);

    private static final int[] XTERM = {
        0, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00,
        0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff
    };

    @ParameterizedTest
    @EnumSource(ColorDepth.class)
    void allTextCanBeRead(ColorDepth depth, @TempDir Path folder) throws ConfigException {
        List<String> faint = new ArrayList<>();
        for (String name : Themes.BUILT_IN) {
            Theme theme = new Themes(folder, depth).load(name);
            boolean isLight = name.equals("light");
            int background = depth == ColorDepth.ANSI_16 && !isLight ? 0 : BACKGROUNDS.get(name);
            for (Role role : EnumSet.complementOf(EnumSet.of(Role.BORDER))) {
                TextCharacter cell = theme.cell("x", role.style());
                int colour = rgb(cell.getForegroundColor(), isLight ? 0 : XTERM[7]);
                double ratio = contrast(
                        cell.getModifiers().contains(AnsiWriter.DIM) ? dimmed(colour, background) : colour, background);
                if (ratio < (role == Role.THINKING ? 4 : 4.5)) {
                    faint.add(name + " " + role + " " + ratio);
                }
                if (role == Role.THINKING && depth != ColorDepth.NONE && !name.equals("mono")) {
                    assertThat(Math.min(colour >> 16, colour & 0xff))
                            .as("magenta in " + name)
                            .isGreaterThan(colour >> 8 & 0xff);
                }
            }
        }
        assertThat(faint).isEmpty();
    }

    private static int rgb(TextColor colour, int usual) {
        if (colour == TextColor.ANSI.DEFAULT) {
            return usual;
        }
        if (colour instanceof TextColor.ANSI named) {
            return XTERM[
                    TextColor.ANSI.valueOf(named.name().replace("_BRIGHT", "")).ordinal() + (named.isBright() ? 8 : 0)];
        }
        return colour.getRed() << 16 | colour.getGreen() << 8 | colour.getBlue();
    }

    /** Terminals move dim text about two fifths of the way to the background. */
    private static int dimmed(int colour, int background) {
        return IntStream.of(0, 8, 16)
                .map(shift -> (3 * (colour >> shift & 0xff) + 2 * (background >> shift & 0xff)) / 5 << shift)
                .sum();
    }

    private static double contrast(int one, int other) {
        return (Math.max(luminance(one), luminance(other)) + 0.05)
                / (Math.min(luminance(one), luminance(other)) + 0.05);
    }

    private static double luminance(int colour) {
        return 0.2126 * linear(colour >> 16) + 0.7152 * linear(colour >> 8 & 0xff) + 0.0722 * linear(colour & 0xff);
    }

    private static double linear(int part) {
        return part <= 10 ? part / 255.0 / 12.92 : Math.pow((part / 255.0 + 0.055) / 1.055, 2.4);
    }
}
