package dev.wick.front.headless;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.os.Stty;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Question;
import dev.wick.text.Sanitizer;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Asks on the terminal, without taking the screen. An answer is one key, and then silence or Enter. */
public final class LineAsker implements Headless.Asker, AutoCloseable {
    private static final long SILENCE_MILLIS = 350;
    private static final long POLL_MILLIS = 20;

    private final InputStream in;
    private final PrintStream err;
    /** The modes to put back, while a question is open. */
    private final AtomicReference<String> savedModes = new AtomicReference<>("");

    public LineAsker(InputStream in, PrintStream err) {
        this.in = in;
        this.err = err;
    }

    @Override
    public Answer ask(Question question) {
        try {
            if (question.kind() == Question.Kind.OPEN) {
                return inWords(question);
            }
            savedModes.set(Stty.run("-g"));
            Stty.run("-icanon", "min", "1", "time", "0");
            in.readNBytes(in.available()); // typed before the question was there to be read
            err.println(Sanitizer.escaped(question.preview().text()).stripTrailing());
            return Answer.of(choose(
                    question.kind() == Question.Kind.APPROVAL,
                    Sanitizer.escaped(question.title())
                            + (question.caution().isEmpty() ? "" : " (" + question.caution() + ")")));
        } catch (IOException e) {
            return Answer.of(Answer.Choice.ABORT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Answer.of(Answer.Choice.ABORT);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        String modes = savedModes.getAndSet("");
        if (!modes.isEmpty()) {
            Stty.restore(modes);
        }
    }

    private Answer inWords(Question question) throws IOException {
        err.println(Sanitizer.escaped(question.preview().text()));
        IntStream.range(0, question.offers().size())
                .forEach(i -> err.println(
                        (i + 1) + " " + Sanitizer.escaped(question.offers().get(i))));
        err.print("Your answer: ");
        err.flush();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
            line.write(next);
        }
        return new Answer(Answer.Choice.YES, line.toString(UTF_8));
    }

    private Answer.Choice choose(boolean offersAll, String title) throws IOException, InterruptedException {
        while (true) {
            String answer = read(title + ": [y]es [n]o [a]bort" + (offersAll ? " [!]all? " : "? "));
            if (List.of("y", "yes", "ｙ").contains(answer)) {
                return Answer.Choice.YES;
            }
            if (List.of("n", "no", "ｎ").contains(answer)) {
                return Answer.Choice.NO;
            }
            if (List.of("a", "abort", "ａ").contains(answer)) {
                return Answer.Choice.ABORT;
            }
            if (offersAll
                    && List.of("!", "！").contains(answer)
                    && List.of("y", "yes", "ｙ").contains(read("Approve this and all that follows? [y]es [n]o? "))) {
                return Answer.Choice.ALL;
            }
            err.println("Not answered. Press one of the keys, and nothing else.");
        }
    }

    /** All that is typed up to Enter, or up to a silence after the first character. */
    private String read(String prompt) throws IOException, InterruptedException {
        err.print(prompt);
        err.flush();
        ByteArrayOutputStream typed = new ByteArrayOutputStream();
        while (true) {
            int next = in.read();
            if (next < 0 || next == 4) {
                throw new EOFException();
            }
            typed.write(next);
            typed.writeBytes(in.readNBytes(in.available()));
            String text = typed.toString(UTF_8);
            if (text.endsWith("\n")) {
                return text.strip().toLowerCase(Locale.ROOT);
            }
            if (text.length() == 1 && staysSilent()) {
                err.println();
                return text.toLowerCase(Locale.ROOT);
            }
        }
    }

    private boolean staysSilent() throws IOException, InterruptedException {
        for (long waited = 0; waited < SILENCE_MILLIS && in.available() == 0; waited += POLL_MILLIS) {
            Thread.sleep(POLL_MILLIS);
        }
        return in.available() == 0;
    }
}
