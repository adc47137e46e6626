package dev.wick.tool;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.file.Diff;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A call that is ready to be judged and run.
 *
 * @param subject the path or command, for the tool log
 * @param plainCalls what hooks are shown in place of a call that does the work of several; otherwise none
 */
public record Prepared(
        String subject,
        List<Effect> effects,
        Preview preview,
        Body body,
        Recording recording,
        List<PlainCall> plainCalls) {
    public record PlainCall(String tool, Json arguments) {}
    /** What must be saved before the body runs, so that undo can take it back. */
    public enum Recording {
        /** The files that the effects name as written. */
        NAMED_FILES,
        /** The whole workspace, because the call may change any file. */
        WORKSPACE,
        /** Nothing, because the body records its own changes. */
        NOTHING
    }

    /** A call that runs a command may change any file. Any other call changes only the files that it names. */
    public Prepared(String subject, List<Effect> effects, Preview preview, Body body) {
        this(
                subject,
                effects,
                preview,
                body,
                effects.stream().anyMatch(effect -> effect.kind() == Effect.Kind.RUN)
                        ? Recording.WORKSPACE
                        : Recording.NAMED_FILES,
                List.of());
    }
    /** A preview is logged and laid out whole. Diffs and commands have bounds of their own. */
    public Prepared {
        subject = HeadAndTail.cut(subject, Diff.PREVIEW_BYTES);
        if (preview instanceof Preview.Text) {
            String shown = HeadAndTail.cut(preview.text(), Diff.PREVIEW_BYTES);
            if (!shown.equals(preview.text())) {
                preview = Preview.text(
                        phrase("[This is too long to show whole, so its middle is left out.]\n{0}", shown));
            }
        }
    }

    public Prepared recordedAs(Recording changed) {
        return new Prepared(subject, effects, preview, body, changed, plainCalls);
    }

    public Prepared standingFor(List<PlainCall> calls) {
        return new Prepared(subject, effects, preview, body, recording, calls);
    }

    public interface Body {
        Output run(Context context) throws ToolException, IOException;
    }

    /**
     * What a running body is given.
     *
     * @param progress takes the latest output, in place of what it took before
     * @param maxBytes where the runner will cut the result; a tool that can page should stop sooner
     * @param secrets to be masked before a line is cut, since half a key would no longer be recognised
     * @param hidden the files that the rules keep out of searches and listings
     */
    public record Context(
            String callId,
            Cancellation cancellation,
            Consumer<String> progress,
            int maxBytes,
            Predicate<Path> hidden,
            Secrets secrets,
            Person person) {
        /** For a body that is run outside a turn's steps. */
        public static Context detached(Predicate<Path> hidden) {
            return new Context(
                    "", new Cancellation(), progress -> {}, Output.MAX_BYTES, hidden, Secrets.NONE, new Person() {});
        }
    }

    /** The way to the user from a running body. By default nobody is there. */
    public interface Person {
        default Optional<String> ask(Phrase question, List<String> options) {
            return Optional.empty();
        }

        /** Like {@link #ask}, but an option's number stands for the option. */
        default Optional<String> choose(Phrase question, List<String> options) {
            return ask(question, options).map(answer -> {
                int number = answer.matches("\\p{Nd}{1,3}") && !options.contains(answer) ? Integer.parseInt(answer) : 0;
                return number >= 1 && number <= options.size() ? options.get(number - 1) : answer;
            });
        }

        /** Judges an effect that only turned up while running, asking if need be. */
        default boolean approves(Effect effect, Preview preview) {
            return false;
        }

        /** Whether a deny rule covers it. */
        default boolean forbids(Effect effect) {
            return false;
        }

        /** The files of secrets that the model may not see unasked. */
        default Predicate<Path> withheld() {
            return path -> false;
        }

        /** The names of those that a command line's searches would reach, with a slash after a folder's. Empty if it may show secrets. */
        default Optional<Set<String>> secretsPassedBy(String line) {
            return Optional.empty();
        }

        /** Returns false if there is no terminal to do it. */
        default boolean relay(Event.Relayed request) {
            return false;
        }
    }
}
