package dev.wick.front.tui.term;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.config.ConfigException;
import dev.wick.testing.FakeDevice;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PainterTest {
    private static final TerminalSize SIZE = new TerminalSize(30, 10);

    @TempDir
    Path folder;

    private final FakeDevice device = new FakeDevice();

    private Terminal terminal() throws Exception {
        device.columns = SIZE.getColumns();
        device.rows = SIZE.getRows();
        Terminal terminal = new Terminal(device, new Themes(Path.of("no-themes"), ColorDepth.INDEXED_256).load("dark"));
        device.take();
        return terminal;
    }

    private String paint(Terminal terminal, View frame) {
        terminal.draw(frame);
        return device.take();
    }

    /** The sequence with which {@code theme} draws a letter. */
    private String look(Theme theme, Role role) throws IOException {
        Frame frame = new Frame(List.of(Line.of("x", role)), 1, 0);
        return paint(new Terminal(device, theme), frame).replaceAll(".*\\[1H\033\\[|mx.*", "");
    }

    private record Scrolling(List<Line> rows) implements View {
        @Override
        public Drawn draw(TextGraphics screen, Theme theme) {
            theme.draw(screen, 0, rows);
            return new Drawn(new TerminalPosition(2, 9), 0, rows.subList(0, 9));
        }
    }

    private static Scrolling window(List<Line> lines, int first) {
        List<Line> rows = new ArrayList<>(lines.subList(first, first + 9));
        rows.add(Line.of("status", Role.MUTED));
        return new Scrolling(rows);
    }

    /** Just enough of a terminal to replay what the painter sends. */
    private static final class Emulator {
        private static final Pattern TOKEN =
                Pattern.compile("\033\\[(\\??)(\\d*);?(\\d*)[\\d;]*([a-zA-Z])|\033M|[\r\n]|.\u0301?");

        final List<String[]> rows = new ArrayList<>(
                Stream.generate(Emulator::blank).limit(SIZE.getRows()).toList());
        int x;
        int y;
        int top;
        int bottom;

        static String[] blank() {
            return " ".repeat(SIZE.getColumns()).split("");
        }

        void feed(String output) {
            TOKEN.matcher(output).results().forEach(token -> {
                switch (token.group(4) != null ? "CSI" : token.group()) {
                    case "CSI" ->
                        control(
                                token.group(4),
                                token.group(2).isEmpty() ? 1 : Integer.parseInt(token.group(2)),
                                token.group(3).isEmpty() ? 0 : Integer.parseInt(token.group(3)));
                    case "\r" -> x = 0;
                    case "\n" -> {
                        if (y == bottom && bottom > 0) {
                            rows.remove(top);
                            rows.add(bottom, blank());
                        } else {
                            y++;
                        }
                    }
                    case "\033M" -> {
                        rows.remove(bottom);
                        rows.add(top, blank());
                    }
                    default -> put(token.group());
                }
            });
        }

        void control(String kind, int first, int second) {
            switch (kind) {
                case "H" -> {
                    y = first - 1;
                    x = Math.max(0, second - 1);
                }
                case "C" -> x += first;
                case "K" -> Arrays.fill(rows.get(y), x, SIZE.getColumns(), " ");
                case "r" -> {
                    top = first - 1;
                    bottom = second - 1;
                    x = 0;
                    y = 0;
                }
                default -> assertThat(kind).isIn("m", "J", "h", "l", "n");
            }
        }

        void put(String glyph) {
            rows.get(y)[x++] = glyph;
            if (Cells.width(glyph) == 2) {
                rows.get(y)[x++] = "";
            }
        }
    }

    @Property(seed = "1", tries = 200)
    void afterAnyFramesTheTerminalShowsTheLastOne(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        List<String> pieces = List.of("a", "bc", " ", "   ", "漢", "😀", "e\u0301", "𠮷");
        Supplier<Line> line = () -> Line.of(random.ints(random.nextInt(22), 0, pieces.size())
                        .mapToObj(i -> new Line.Span(pieces.get(i), Role.values()[random.nextInt(8)].style()))
                        .toList())
                .truncated(SIZE.getColumns());
        List<Line> lines = new ArrayList<>(Stream.generate(line).limit(20).toList());
        Terminal screen = terminal();
        Emulator terminal = new Emulator();
        for (int step = 0; step < 15; step++) {
            lines.set(random.nextInt(20), line.get());
            Scrolling frame = window(lines, random.nextInt(11));
            terminal.feed(paint(screen, frame));
            assertThat(terminal.rows)
                    .extracting(row -> String.join("", row))
                    .isEqualTo(frame.rows().stream()
                            .map(row -> row.fitted(SIZE.getColumns()).text())
                            .toList());
            assertThat(List.of(terminal.x, terminal.y)).containsExactly(2, 9);
        }
    }

    @Test
    void onlyWhatChangedIsSentAndScrollingUsesARegion() throws Exception {
        List<Line> lines = IntStream.range(0, 12)
                .mapToObj(i -> Line.of(Character.toString('a' + i).repeat(20), Role.TEXT))
                .toList();
        Terminal screen = terminal();
        paint(screen, window(lines, 0));
        assertThat(paint(screen, window(lines, 0))).isEmpty();
        assertThat(paint(screen, window(lines, 1)))
                .isEqualTo("\033[1;9r\033[9H\n\033[r\033[9H\033[m" + "j".repeat(20) + "\033[10;3H");
    }

    @ParameterizedTest
    @CsvSource({"TRUE_COLOR,38;2;175;95;175", "INDEXED_256,38;5;133", "ANSI_16,35", "NONE,2"})
    void thinkingIsDimMagentaAtEveryDepth(ColorDepth depth, String codes) throws Exception {
        assertThat(look(new Themes(folder, depth).load("dark"), Role.THINKING)).isEqualTo(codes);
    }

    @Test
    void everyShippedThemeIsListedAndLoads() throws ConfigException {
        assertThat(new File("themes").list())
                .containsExactlyInAnyOrderElementsOf(
                        Themes.BUILT_IN.stream().map(name -> name + ".json").toList());
        for (String name : Themes.BUILT_IN) {
            assertThat(new Themes(folder, ColorDepth.NONE).load(name).cell(" ", Role.SELECTED.style()))
                    .isNotEqualTo(Cell.BLANK);
        }
    }

    @Test
    void aUsersThemeExtendsAnotherAndItsMistakesAreNamed() throws Exception {
        Themes themes = new Themes(folder, ColorDepth.ANSI_16);
        Files.writeString(
                folder.resolve("mine.json"),
                "{\"extends\": \"mono\", \"styles\": {\"code\": \"bold white on bright-blue\"}}");
        assertThat(look(themes.load("mine"), Role.CODE)).isEqualTo("1;37;104");
        assertThat(look(themes.load("mine"), Role.ERROR)).isEqualTo("1");
        for (String mistake :
                List.of("\"styles\": {\"code\": \"#12\"}", "\"styles\": {\"cod\": \"red\"}", "\"code\": \"red\"")) {
            Files.writeString(folder.resolve("mine.json"), "{\n" + mistake + "}");
            assertThatThrownBy(() -> themes.load("mine")).hasMessageContaining("mine.json, line 2");
        }
    }
}
