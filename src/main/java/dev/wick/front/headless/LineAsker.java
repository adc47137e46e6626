package dev.wick.front.headless;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.os.Environment;
import dev.wick.os.device.Multiplexer;
import dev.wick.os.device.Stty;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Question;
import dev.wick.text.Sanitizer;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/**
 * Asks on the terminal, without taking the screen. An answer is one key, and then silence or Enter. As on the full
 * screen, keys count only from when the terminal has shown the question.
 */
public final class LineAsker implements Headless.Asker, AutoCloseable {
    private static final long SILENCE_MILLIS = 350;

    private final FreshKeys keys;
    private final PrintStream err;

    /** The modes to put back, while a question is open. */
    private final AtomicReference<String> savedModes = new AtomicReference<>("");

    private final Environment environment;
    private long lastAnsweredAt = Long.MIN_VALUE / 2;
    private long needsTabUntil;

    public LineAsker(InputStream in, PrintStream err, Environment environment) {
        this.environment = environment;
        this.keys = new FreshKeys(in, Stty::writeToTerminal);
        this.err = err;
    }

    @Override
    public Answer ask(Question question) {
        try {
            savedModes.set(Stty.run("-g"));
            Stty.run("-icanon", "-echo", "min", "1", "time", "0");
            err.println(Sanitizer.escaped(question.preview().text(UserLanguage.current()))
                    .stripTrailing());
            needsTabUntil = Multiplexer.needsTabUntil(environment, question.dangerous(), lastAnsweredAt);
            if (System.currentTimeMillis() < needsTabUntil) {
                err.println(tr(Phrase.sentences(phrase("Press Tab to answer."), Multiplexer.whyTabIsNeeded())));
            }
            if (question.kind() == Question.Kind.OPEN) {
                return inWords(question);
            }
            return Answer.of(choose(
                    question.choices(),
                    Sanitizer.escaped(tr(question.title()))
                            + (question.caution().isEmpty() ? "" : " (" + tr(question.caution()) + ")")));
        } catch (IOException e) {
            return Answer.of(Answer.Choice.ABORT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Answer.of(Answer.Choice.ABORT);
        } finally {
            lastAnsweredAt = System.currentTimeMillis();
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

    /** The terminal's own line editing comes back once the question is known to be on the screen. */
    private Answer inWords(Question question) throws IOException, InterruptedException {
        IntStream.range(0, question.offers().size())
                .forEach(i -> err.println(
                        (i + 1) + " " + Sanitizer.escaped(question.offers().get(i))));
        show(tr("Your answer:") + " ");
        keys.awaitShown();
        close();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = nextKey(); next >= 0 && next != '\n'; next = nextKey()) {
            line.write(next);
        }
        return new Answer(Answer.Choice.YES, line.toString(UTF_8));
    }

    /** Saving a rule needs the full screen, which shows the rule first. */
    private Answer.Choice choose(List<Answer.Choice> choices, String title) throws IOException, InterruptedException {
        List<Answer.Choice> offered = choices.stream()
                .filter(choice -> choice != Answer.Choice.ALWAYS)
                .toList();
        String keys = offered.stream().map(LineAsker::withKey).collect(joining(" "));
        while (true) {
            String typed = read(tr("{0}: {1}?", title, keys) + " ");
            for (Answer.Choice choice : offered) {
                if (means(choice, typed)
                        && (choice != Answer.Choice.ALL
                                || means(
                                        Answer.Choice.YES,
                                        read(tr("Approve this and all that follows? [y]es [n]o?") + " ")))) {
                    return choice;
                }
            }
            err.println(tr("Not answered. Press one of the keys, and nothing else."));
        }
    }

    private static String withKey(Answer.Choice choice) {
        String word = tr(choice.shortLabel());
        return "[" + choice.letter() + "]" + word.substring(word.startsWith(choice.letter()) ? 1 : 0);
    }

    private static boolean means(Answer.Choice choice, String typed) {
        return Normalizer.normalize(typed, Normalizer.Form.NFKC).equals(choice.letter())
                || typed.equals(choice.label().english());
    }

    /** All that is typed up to Enter, or up to a silence after the first character. */
    private String read(String prompt) throws IOException, InterruptedException {
        show(prompt);
        ByteArrayOutputStream typed = new ByteArrayOutputStream();
        while (true) {
            int next = nextKey();
            if (next < 0 || next == 4) {
                throw new EOFException();
            }
            typed.write(next);
            err.write(next < ' ' && next != '\n' ? '?' : next);
            err.flush();
            String text = typed.toString(UTF_8);
            if (next == '\n' && !keys.arrivesWithin(0)) {
                return text.strip().toLowerCase(Locale.ROOT);
            }
            if (text.length() == 1 && !keys.arrivesWithin(SILENCE_MILLIS)) {
                err.println();
                return text.toLowerCase(Locale.ROOT);
            }
        }
    }

    /** Drops the keys that come before Tab, for as long as that is needed. */
    private int nextKey() throws IOException {
        int next = keys.read();
        while (next >= 0 && (next == '\t' || System.currentTimeMillis() < needsTabUntil)) {
            needsTabUntil = next == '\t' ? Long.MIN_VALUE : needsTabUntil;
            next = keys.read();
        }
        return next;
    }

    private void show(String prompt) throws IOException {
        keys.dropWaiting();
        err.print(prompt);
        err.flush();
        keys.startAfterShown();
    }
}
