package dev.wick.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import dev.wick.undo.revert.Reversal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Every line that anyone writes is unique, so a line that is in no file any more has been lost. */
class UndoFuzzTest {
    private static final List<String> FILES = List.of("a", "b", "c", "d/e", "d/f", "x.log", "y.log", "../outside");

    @Test
    void noUndoLosesTheUsersContentAndNothingGoesUnlessThePreviewNamedIt() {
        Fuzz.check(40, dice -> {
            try (UndoRig rig = new UndoRig()) {
                new Play(rig, dice).run();
            }
        });
    }

    private static final class Play {
        private final UndoRig rig;
        private final Dice dice;
        private final List<String> story = new ArrayList<>();
        private int lines;

        Play(UndoRig rig, Dice dice) {
            this.rig = rig;
            this.dice = dice;
        }

        void run() throws IOException {
            rig.scratch.write(".gitignore", "*.log\n");
            FILES.forEach(file -> rig.scratch.write(file, newLine("user") + "\n"));
            rig.turn();
            for (int step = 0; step < 24; step++) {
                switch (dice.below(10)) {
                    case 0 -> {
                        story.add("turn");
                        rig.turn();
                    }
                    case 1, 2, 3, 4 -> rig.agent(command("agent", true));
                    case 5 -> rig.user(command("user", false));
                    case 6 -> killDuringCommand();
                    case 7, 8 -> reverse(rig.checkpoints.reversals().undo(UndoRig.NEVER), true);
                    default -> reverse(rig.checkpoints.reversals().redo(UndoRig.NEVER), false);
                }
            }
        }

        private void killDuringCommand() throws IOException {
            String command = command("killed", true);
            rig.begin(command);
            rig.user(command);
            rig.bus.publish(Event.FilesChanged.unrecorded(0, Phrase.plain("not recorded")));
            rig.reopen();
        }

        private void reverse(Optional<Reversal> offered, boolean isUndo) throws IOException {
            if (offered.isEmpty()) {
                return;
            }
            Reversal reversal = offered.get();
            story.add(reversal.title() + "\n" + reversal.preview().text());
            Map<String, Set<String>> before = filesByLine();
            if (dice.oneIn(4)) {
                rig.killDuring(reversal, 1 + dice.below(2));
                boolean byUndo = dice.oneIn(2);
                Reversal next = (byUndo
                                ? rig.checkpoints.reversals().undo(UndoRig.NEVER)
                                : rig.checkpoints.reversals().redo(UndoRig.NEVER))
                        .orElseThrow();
                story.add("killed, then " + next.title() + "\n" + next.preview().text());
                rig.apply(next);
            } else {
                rig.apply(reversal);
            }
            before.keySet().removeAll(filesByLine().keySet());
            String told = String.join("\n", story);
            before.forEach((line, files) -> {
                assertThat(isUndo && line.startsWith("user"))
                        .as("%s was lost after%n%s", line, told)
                        .isFalse();
                files.forEach(file ->
                        assertThat(reversal.preview().text()).as(told).containsPattern("#(remove|change) " + file));
            });
        }

        /** The user only writes and deletes: where they move the agent's files to, no undo can know. */
        private String command(String who, boolean moves) {
            String file = dice.pick(FILES);
            String other = dice.pick(FILES);
            String command = switch (dice.below(moves ? 6 : 3)) {
                case 0 -> "echo " + newLine(who) + " > " + file;
                case 1 -> "echo " + newLine(who) + " >> " + file;
                case 2 -> "rm " + file;
                case 3, 4 -> "mv " + file + " " + other;
                default -> "cp " + file + " " + other;
            };
            story.add(who + ": " + command);
            return "mkdir -p d; " + command + " 2>/dev/null";
        }

        /** Their lengths differ too, since a copy of a file that is not stored is known only by its size. */
        private String newLine(String who) {
            return who + "-".repeat(++lines);
        }

        private Map<String, Set<String>> filesByLine() {
            Map<String, Set<String>> files = new HashMap<>();
            for (String file : FILES) {
                rig.scratch
                        .read(file)
                        .lines()
                        .forEach(line -> files.computeIfAbsent(line, key -> new HashSet<>())
                                .add(file));
            }
            return files;
        }
    }
}
