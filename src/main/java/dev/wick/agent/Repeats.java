package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;

/** Notices a model that goes round in a circle: the same calls in the same order, with the same results. */
final class Repeats {
    private static final int LONGEST_CYCLE = 12;
    private static final int ROUNDS_OF_ONE_CALL = 5;
    private static final int ROUNDS_OF_SEVERAL = 4;

    /** Waiting looks the same each time, and is no fault. Even so, a process may never end. */
    private static final int ROUNDS_OF_WAITING = 100;

    private static final int SHOWN_BYTES = 500;
    private static final Pattern SLEEP = Pattern.compile("(^|[\\s;&|(])sleep +\\d");

    /** {@code digest} stands for the call and its result, which may be large. */
    private record Step(String shown, UUID digest, boolean waits) {}

    /** The latest steps, newest first. */
    private final List<Step> steps = new ArrayList<>();

    /** For each length of cycle, how many steps in a row have equalled the one so far before them. */
    private final int[] matches = new int[LONGEST_CYCLE + 1];

    void record(Part.Call call, Message.ToolResult result) {
        Json arguments = call.replayableArguments();
        String shown = call.name() + " " + (arguments.fields().isEmpty() ? call.arguments() : arguments);
        String whole = call.name() + new TreeMap<>(arguments.fields()) + result.text();
        Step step = new Step(
                HeadAndTail.cut(shown, SHOWN_BYTES),
                UUID.nameUUIDFromBytes(whole.getBytes(StandardCharsets.UTF_8)),
                waits(call, result));
        for (int length = 1; length <= steps.size(); length++) {
            matches[length] = steps.get(length - 1).digest().equals(step.digest()) ? matches[length] + 1 : 0;
        }
        steps.add(0, step);
        if (steps.size() > LONGEST_CYCLE) {
            steps.remove(LONGEST_CYCLE);
        }
    }

    boolean isStuck() {
        return cycleLength() > 0;
    }

    /** As in "the same 2 calls 4 times in a row, with the same results". */
    Phrase summary() {
        int length = cycleLength();
        return length == 1
                ? phrase("the model made the same call {0} times in a row, with the same result", rounds(length))
                : phrase(
                        "the model made the same {0} calls {1} times in a row, with the same results",
                        length, rounds(length));
    }

    /** One round of the cycle, a call to a line. */
    String calls() {
        List<String> shown = new ArrayList<>();
        steps.subList(0, cycleLength()).forEach(step -> shown.add(0, step.shown()));
        return String.join("\n", shown);
    }

    void reset() {
        steps.clear();
        Arrays.fill(matches, 0);
    }

    private int cycleLength() {
        for (int length = 1; length <= steps.size(); length++) {
            int usual = length == 1 ? ROUNDS_OF_ONE_CALL : ROUNDS_OF_SEVERAL;
            boolean waits = steps.subList(0, length).stream().anyMatch(Step::waits);
            if (rounds(length) >= (waits ? ROUNDS_OF_WAITING : usual)) {
                return length;
            }
        }
        return 0;
    }

    private int rounds(int length) {
        return 1 + matches[length] / length;
    }

    private static boolean waits(Part.Call call, Message.ToolResult result) {
        if (call.name().equals("process_status")) {
            return !result.failed()
                    && result.text()
                            .lines()
                            .limit(2)
                            .anyMatch(line -> line.endsWith(": running")); // a note on cut output may come first
        }
        return call.name().equals("bash")
                && call.replayableArguments().fields().values().stream()
                        .anyMatch(value -> SLEEP.matcher(value.text()).find());
    }
}
