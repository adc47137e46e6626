package dev.wick.front.tui.term;

import com.googlecode.lanterna.TextColor;
import dev.wick.os.Environment;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** How many colours a terminal has, and the nearest that it can show to a theme's. */
public enum ColorDepth {
    NONE,
    ANSI_16,
    INDEXED_256,
    TRUE_COLOR;

    private static final List<String> NAMES =
            List.of("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white");
    private static final Pattern RGB = Pattern.compile("#\\p{XDigit}{6}");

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

    /** The nearest to "#rrggbb", "red" or "bright-red"; empty if the word is no colour. */
    Optional<TextColor> color(String word, boolean isOnLight) {
        String name = word.startsWith("bright-") ? word.substring("bright-".length()) : word;
        if (NAMES.contains(name)) {
            TextColor named =
                    TextColor.ANSI.valueOf(name.toUpperCase(Locale.ROOT) + (name.equals(word) ? "" : "_BRIGHT"));
            return Optional.of(this == NONE ? TextColor.ANSI.DEFAULT : named);
        }
        if (!RGB.matcher(word).matches()) {
            return Optional.empty();
        }
        TextColor exact = TextColor.Factory.fromString(word);
        return Optional.of(
                switch (this) {
                    case NONE -> TextColor.ANSI.DEFAULT;
                    case ANSI_16 ->
                        readable(byHue(exact.getRed(), exact.getGreen(), exact.getBlue()), exact, isOnLight);
                    case INDEXED_256 -> new TextColor.Indexed(index(exact.getRed(), exact.getGreen(), exact.getBlue()));
                    case TRUE_COLOR -> exact;
                });
    }

    /** Distance would turn every pastel grey, so the hue decides. */
    private static TextColor.ANSI byHue(int red, int green, int blue) {
        int most = Math.max(red, Math.max(green, blue));
        int least = Math.min(red, Math.min(green, blue));
        if (most - least < 40) {
            return most > 170 ? TextColor.ANSI.DEFAULT : TextColor.ANSI.BLACK_BRIGHT;
        }
        int middle = (most + least) / 2 - 2;
        return TextColor.ANSI.valueOf(
                NAMES.get((red > middle ? 1 : 0) | (green > middle ? 2 : 0) | (blue > middle ? 4 : 0))
                        .toUpperCase(Locale.ROOT));
    }

    /** Several of the eight colours are too faint on a dark background, and most on a light one. */
    private static TextColor readable(TextColor.ANSI hue, TextColor exact, boolean isOnLight) {
        if (isOnLight) {
            return switch (hue) {
                case YELLOW -> TextColor.ANSI.RED;
                case GREEN, CYAN -> TextColor.ANSI.BLUE;
                case BLACK_BRIGHT -> TextColor.ANSI.DEFAULT;
                default -> hue;
            };
        }
        return switch (hue) {
            case RED -> TextColor.ANSI.RED_BRIGHT;
            case BLUE -> TextColor.ANSI.CYAN;
            case MAGENTA -> exact.getRed() > 200 ? TextColor.ANSI.MAGENTA_BRIGHT : hue;
            default -> hue;
        };
    }

    /** Lanterna's {@code fromRGB} rounds down, and takes the colour cube's steps to be even. */
    private static int index(int red, int green, int blue) {
        if (Math.max(red, Math.max(green, blue)) - Math.min(red, Math.min(green, blue)) < 24) {
            return 232 + Math.max(0, Math.min(23, ((red + green + blue) / 3 - 3) / 10));
        }
        return 16 + 36 * step(red) + 6 * step(green) + step(blue);
    }

    /** The cube's steps are 0, 95, 135, 175, 215 and 255. */
    private static int step(int value) {
        return value < 48 ? 0 : Math.max(1, (value - 36) / 40);
    }
}
