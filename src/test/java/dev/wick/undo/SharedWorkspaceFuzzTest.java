package dev.wick.undo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import dev.wick.testing.Scratch;
import dev.wick.undo.revert.Reversal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Several sessions and the user work at once, on ignored files, links and text in several encodings. Every line is unique. */
class SharedWorkspaceFuzzTest {
    private static final List<String> NAMES = List.of("a", "b", "d/c", "x.log");
    private static final List<Charset> CHARSETS =
            Stream.of("UTF-8", "GBK", "Big5", "Shift_JIS").map(Charset::forName).toList();

    @Test
    void theFirstYesTakesBackOnlyTheSessionsOwnLinesAndWritesOnlyWhatItNamed() {
        Fuzz.check(25, dice -> {
            try (UndoRig one = new UndoRig();
                    UndoRig two = new UndoRig(one.scratch, "second");
                    UndoRig three = new UndoRig(one.scratch, "third")) {
                new Play(List.of(one, two, three), dice).run();
            }
        });
    }

    private static final class Play {
        private final List<UndoRig> rigs;
        private final Scratch scratch;
        private final Dice dice;
        private final List<String> story = new ArrayList<>();
        private int lines;

        Play(List<UndoRig> rigs, Dice dice) {
            this.rigs = rigs;
            this.scratch = rigs.get(0).scratch;
            this.dice = dice;
        }

        void run() throws IOException {
            scratch.write(".gitignore", "*.log\n");
            NAMES.forEach(name -> scratch.write(name, line("user")));
            rigs.get(0).user("ln a hard; ln -s b soft");
            rigs.forEach(UndoRig::turn);
            for (int step = 0; step < 20; step++) {
                int who = dice.below(rigs.size());
                switch (dice.below(6)) {
                    case 0 -> rigs.get(who).turn();
                    case 1, 2 -> undo(who);
                    default -> command(who);
                }
            }
        }

        /** While it runs, the user or another session's file tool writes another file. */
        private void command(int who) throws IOException {
            String own = dice.pick(NAMES);
            String other =
                    dice.pick(NAMES.stream().filter(name -> !name.equals(own)).toList());
            Checkpoints.Recording running = rigs.get(who).begin("append " + own);
            append("session" + who, own);
            int neighbour = (who + 1) % rigs.size();
            if (dice.oneIn(2)) {
                append("user", other.equals("b") ? "soft" : other);
            } else {
                Checkpoints.Recording edit = rigs.get(neighbour)
                        .checkpoints
                        .beforeWriting("main", List.of(scratch.work.resolve(other)), UndoRig.NEVER);
                append("session" + neighbour, other);
                edit.finish(UndoRig.NEVER);
            }
            running.finish(UndoRig.NEVER);
            if (dice.oneIn(2)) {
                rigs.get(neighbour).bus.save();
            }
        }

        private void undo(int who) throws IOException {
            Optional<Reversal> offered = rigs.get(who).checkpoints.reversals().undo(UndoRig.NEVER);
            if (offered.isEmpty()
                    || offered.get().stages().get(0).preview().text().contains("while a command ran")) {
                return;
            }
            Reversal sure = offered.get().stages().get(0).reversal();
            story.add("undo in session" + who + "\n" + sure.preview().text());
            Map<String, List<String>> before = contents();
            rigs.get(who).apply(sure);
            contents().forEach((name, now) -> {
                List<String> kept = new ArrayList<>(before.get(name));
                kept.removeIf(
                        line -> sure.paths().contains(name) && line.startsWith("session" + who) && !now.contains(line));
                assertThat(now)
                        .as("%s after%n%s", name, String.join("\n", story))
                        .isEqualTo(kept);
            });
        }

        private void append(String who, String name) throws IOException {
            story.add(who + " appends to " + name);
            Files.write(scratch.work.resolve(name), line(who), StandardOpenOption.APPEND);
        }

        private byte[] line(String who) {
            return (who + " 表示 " + ++lines + dice.pick("\n", "\r\n")).getBytes(dice.pick(CHARSETS));
        }

        /** Each file's lines, byte for byte. */
        private Map<String, List<String>> contents() throws IOException {
            Map<String, List<String>> contents = new HashMap<>();
            for (String name : List.of("a", "b", "d/c", "x.log", "hard")) {
                contents.put(
                        name,
                        List.of(Files.readString(scratch.work.resolve(name), ISO_8859_1)
                                .split("\n")));
            }
            return contents;
        }
    }
}
