package dev.wick.front.tui;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Several screens on one session, each behind a link that delays and stalls, and each with an impatient user. */
class UnseenApprovalTest {
    private static final int TICK = 50;
    private static final String REQUEST = "\033[6n";

    /** One direction of a link. It keeps the order, and hands over all that is due in one piece. */
    private static final class Wire<T> {
        private record Packet<T>(long due, T content) {}

        private final Deque<Packet<T>> packets = new ArrayDeque<>();

        void send(long due, T content) {
            packets.add(new Packet<>(due, content));
        }

        List<T> receive(long now) {
            List<T> due = new ArrayList<>();
            while (!packets.isEmpty() && packets.peek().due() <= now) {
                due.add(packets.remove().content());
            }
            return due;
        }
    }

    /** {@code question} is the one that the frame shows, or "". */
    private record Picture(String question, int requests) {}

    /** {@code visible} is the question that was on the user's screen when the key was pressed. */
    private record Bytes(String text, String visible) {}

    private static final class Seat {
        final Desk desk = new Desk(40, 12);
        final Wire<Picture> down = new Wire<>();
        final Wire<Bytes> up = new Wire<>();
        final int delay;

        /** Whether tmux or mosh stands between wick and the link, and answers for the terminal. */
        final boolean behindTmux;

        long stalledUntil;
        String visible = "";
        String visibleAtLastYes = "";
        boolean hasPressedYes;

        Seat(Dice dice) {
            delay = dice.pick(List.of(0, 100, 700, 2000));
            behindTmux = dice.oneIn(3);
            desk.output();
            desk.arrive("\033[11;3R");
            desk.device.written.setLength(0);
        }

        void step(long now, Dice dice) {
            if (dice.oneIn(150)) {
                stalledUntil = now + dice.below(8000);
            }
            long due = Math.max(now, stalledUntil) + delay;
            desk.pause(TICK);
            int requests = desk.device.written.length() / REQUEST.length();
            desk.device.written.setLength(0);
            for (int i = 0; behindTmux && i < requests; i++) {
                desk.arrive("\033[11;3R");
            }
            String shown =
                    desk.ui.dialog().map(box -> box.approval().question().id()).orElse("");
            down.send(due, new Picture(shown, behindTmux ? 0 : requests));
            for (Picture picture : down.receive(now)) {
                hasPressedYes &= picture.question().equals(visible);
                visible = picture.question();
                if (picture.requests() > 0) {
                    up.send(due, new Bytes("\033[11;3R".repeat(picture.requests()), visible));
                }
            }
            if (dice.oneIn(20)) {
                press(due, dice);
            }
            List<Bytes> arrived = up.receive(now);
            arrived.stream().filter(bytes -> bytes.text().equals("y")).forEach(key -> visibleAtLastYes = key.visible());
            if (!arrived.isEmpty()) {
                desk.arrive(arrived.stream().map(Bytes::text).collect(joining()));
            }
        }

        /** Behind tmux the promise is smaller: it covers one y for each question that the user sees, and no Tab. */
        private void press(long due, Dice dice) {
            String key = dice.pick("y", "y", "y", "\025", "\025", "\t");
            if (behindTmux && (key.equals("\t") || (key.equals("y") && (hasPressedYes || visible.isEmpty())))) {
                return;
            }
            hasPressedYes |= key.equals("y");
            up.send(due, new Bytes(key, visible));
        }
    }

    @Test
    void noKeyAnswersADialogThatWasNotVisibleWhenItWasPressed() {
        AtomicInteger answers = new AtomicInteger();
        Fuzz.check(60, dice -> {
            List<Seat> seats = dice.several(3, () -> new Seat(dice));
            try {
                answers.addAndGet(play(seats, dice));
            } finally {
                seats.forEach(seat -> seat.desk.close());
            }
        });
        assertThat(answers.get()).as("answers that counted").isGreaterThan(200);
    }

    /** Returns how many questions were answered. */
    private static int play(List<Seat> seats, Dice dice) {
        int answered = 0;
        boolean open = false;
        for (long now = 0; now < 60_000; now += TICK) {
            String id = "q" + answered;
            if (!open && dice.oneIn(3)) {
                open = true;
                seats.forEach(seat -> seat.desk.ask(id, "bash", new Preview.Command("touch " + id)));
            }
            for (Seat seat : seats) {
                seat.step(now, dice);
                for (Command command : seat.desk.commands) {
                    Command.Respond respond = (Command.Respond) command;
                    assertThat(seat.visibleAtLastYes).isEqualTo(respond.questionId());
                    seats.forEach(each -> each.desk.publish(new Event.Answered(id, respond.answer())));
                    open = false;
                    answered++;
                }
                seat.desk.commands.clear();
            }
        }
        return answered;
    }
}
