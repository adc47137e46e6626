package dev.wick.front.tui.term;

import dev.wick.os.Environment;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** How many colours a terminal has, and the nearest that it can show to a theme's. */
public enum ColorDepth {
    NONE,
    ANSI_16,
    INDEXED_256,
    TRUE_COLOR;

    private static final List<String> NAMES =
            List.of("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white");
    private static final int[] CUBE_LEVELS = {0, 95, 135, 175, 215, 255};

    public static ColorDepth of(Environment environment) {
        String term = environment.get("TERM").orElse("");
        if (environment.has("NO_COLOR") || term.equals("dumb")) {
            return NONE;
        }
        if (List.of("truecolor", "24bit").contains(environment.get("COLORTERM").orElse(""))
                || term.endsWith("-direct")) {
            return TRUE_COLOR;
        }
        return term.contains("256") || term.contains("kitty") || term.contains("ghostty") || term.equals("alacritty")
                ? INDEXED_256
                : ANSI_16;
    }

    /** The SGR parameters for "#rrggbb", "red" or "bright-red"; "" under {@code NONE}; empty if it is no colour. */
    Optional<String> parameters(String color, boolean background) {
        int base = background ? 40 : 30;
        boolean bright = color.startsWith("bright-");
        int named = NAMES.indexOf(bright ? color.substring("bright-".length()) : color);
        if (named >= 0) {
            return Optional.of(this == NONE ? "" : String.valueOf(base + named + (bright ? 60 : 0)));
        }
        if (color.length() != 7 || color.charAt(0) != '#' || !isHex(color.substring(1))) {
            return Optional.empty();
        }
        int rgb = Integer.parseInt(color.substring(1), 16);
        int red = rgb >> 16;
        int green = (rgb >> 8) & 0xFF;
        int blue = rgb & 0xFF;
        return Optional.of(
                switch (this) {
                    case NONE -> "";
                    case ANSI_16 -> String.valueOf(base + byHue(red, green, blue));
                    case INDEXED_256 -> (base + 8) + ";5;" + indexed(red, green, blue);
                    case TRUE_COLOR -> (base + 8) + ";2;" + red + ";" + green + ";" + blue;
                });
    }

    private static boolean isHex(String digits) {
        for (int i = 0; i < digits.length(); i++) {
            if (!HexFormat.isHexDigit(digits.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /** Distance would turn every pastel grey, so the hue decides. Returns the offset from SGR 30 or 40. */
    private static int byHue(int red, int green, int blue) {
        int most = Math.max(red, Math.max(green, blue));
        int least = Math.min(red, Math.min(green, blue));
        if (most - least < 40) {
            return most > 170 ? 9 : 60;
        }
        int middle = (most + least) / 2 - 2;
        return (red > middle ? 1 : 0) | (green > middle ? 2 : 0) | (blue > middle ? 4 : 0);
    }

    private static int indexed(int red, int green, int blue) {
        if (Math.max(red, Math.max(green, blue)) - Math.min(red, Math.min(green, blue)) < 24) {
            return 232 + Math.max(0, Math.min(23, ((red + green + blue) / 3 - 3) / 10));
        }
        return 16 + 36 * level(red) + 6 * level(green) + level(blue);
    }

    private static int level(int value) {
        int nearest = 0;
        for (int i = 1; i < CUBE_LEVELS.length; i++) {
            nearest = Math.abs(CUBE_LEVELS[i] - value) < Math.abs(CUBE_LEVELS[nearest] - value) ? i : nearest;
        }
        return nearest;
    }
}
