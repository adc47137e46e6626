package dev.wick.tool.shell;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.os.process.RunningCommand;
import dev.wick.os.process.Sandbox;
import dev.wick.os.process.Shell;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Event;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** One command line of the model's, from its start to the words for how it ended. */
final class CommandRun {
    private static final Json SANDBOX_SIGNS = Resources.json("checks.json").get("sandbox");

    /** How much of the output of a passing test or build the model gets. The rest is kept in a file. */
    private static final int PASSING_CHARS = 1500;

    enum Kind {
        ORDINARY,
        UNCONFINED,
        /** It can be written to, and runs until it is stopped. */
        SERVICE,
        /** A goal's check, which counts as a test whatever it is. */
        CHECK
    }

    private final String line;
    private final Kind kind;
    private final Optional<Sandbox> sandbox;
    private final Consumer<Event> log;
    private final boolean besideOthers;
    private final SecretsPassedOver secrets;
    private final HiddenStatuses statuses;
    private final RunningCommand running;
    private final long started = System.currentTimeMillis();
    private Optional<HiddenStatuses.Found> found = Optional.empty();

    /** With {@code besideOthers}, a background command is running, and may be what changes a file during a check. */
    CommandRun(Shell shell, String line, Kind kind, Prepared.Person person, Consumer<Event> log, boolean besideOthers)
            throws IOException {
        this.besideOthers = besideOthers;
        this.line = line;
        this.kind = kind;
        this.log = log;
        this.sandbox = kind == Kind.UNCONFINED ? Optional.empty() : shell.sandbox();
        this.secrets = new SecretsPassedOver(person.secretsPassedBy(line));
        this.statuses = new HiddenStatuses(line);
        String whole = statuses.setUp(shell, sandbox.isPresent()) + secrets.applyTo(line);
        this.running = kind == Kind.SERVICE ? shell.startService(whole) : shell.start(whole, sandbox.isPresent());
    }

    String line() {
        return line;
    }

    boolean isService() {
        return kind == Kind.SERVICE;
    }

    RunningCommand running() {
        return running;
    }

    long started() {
        return started;
    }

    Output report(Shell.Result result, Duration timeout) {
        Output output = Bash.report(result, timeout);
        if (result.ending() != Shell.Ending.EXITED) {
            ended(
                    result.ending() == Shell.Ending.TIMED_OUT
                            ? OptionalInt.of(Shell.TIMED_OUT_STATUS)
                            : OptionalInt.empty());
            return secrets.explain(output);
        }
        if (result.status() == 0
                && statuses.onlyChecks()
                && hiddenFailure(0).isEmpty()
                && result.output().length() > 2 * PASSING_CHARS) {
            String end = result.output().substring(result.output().length() - PASSING_CHARS);
            output = output.withText(end.substring(end.indexOf('\n') + 1).stripTrailing() + "\n" + output.footer())
                    .cutFrom(result.uncut().isEmpty() ? result.output() : result.uncut());
        }
        return explain(output);
    }

    /** Adds what the output and the exit status do not say by themselves. */
    Output explain(Output output) {
        Output told = secrets.explain(output);
        OptionalInt exit = running.status();
        if (exit.isEmpty()) {
            return told;
        }
        Optional<HiddenStatuses.Status> hidden = hiddenFailure(exit.getAsInt());
        if (hidden.isPresent() && CheckResult.isCutOff(hidden.get().exit())) {
            told = told.failing(
                    "\n[" + hidden.get().command()
                            + " did not finish, because its pipe was closed. Use tail, not head.]",
                    phrase("cut off"));
        } else if (hidden.isPresent()) {
            told = told.failing(
                    "\n[That status hides a failure: " + hidden.get().command() + " exited with "
                            + hidden.get().exit() + ".]",
                    phrase("exit {0} inside", hidden.get().exit()));
        }
        if (told.status() != Event.ToolFinished.Status.FAILED || sandbox.isEmpty()) {
            return told;
        }
        boolean isOffline = !sandbox.get().hasNetwork();
        if (shows("files", output) || (isOffline && shows("network", output))) {
            return told.failing(
                    "\n[The sandbox has probably caused this. If the task needs it, run just this command again with bash and unconfined: true, which asks the user.]",
                    phrase("stopped by the sandbox"));
        }
        return isOffline && shows("refused", output)
                ? told.withText(
                        told.text()
                                + "\n[The sandbox cannot reach a server that runs outside it. If this one does, use bash with unconfined: true, which asks the user.]")
                : told;
    }

    private Optional<HiddenStatuses.Status> hiddenFailure(int exit) {
        HiddenStatuses.Found all = ended(OptionalInt.of(exit));
        return exit != 0
                ? Optional.empty()
                : all.check().filter(check -> check.exit() != 0).or(all::failureInPipe);
    }

    /** The first call logs the result of a check. {@code exit} is empty for a command that was stopped. */
    synchronized HiddenStatuses.Found ended(OptionalInt exit) {
        if (found.isPresent()) {
            return found.get();
        }
        HiddenStatuses.Found all = statuses.read(exit.orElse(0));
        found = Optional.of(all);
        if (exit.isPresent() && kind == Kind.CHECK) {
            int status = exit.getAsInt() != 0
                    ? exit.getAsInt()
                    : all.failureInPipe()
                            .or(() -> all.check().filter(check -> CheckResult.isCutOff(check.exit())))
                            .map(HiddenStatuses.Status::exit)
                            .orElse(0);
            log.accept(new Event.CheckRan(line, status, started, !besideOthers, line));
        } else if (exit.isPresent()) {
            all.check()
                    .ifPresent(check -> log.accept(new Event.CheckRan(
                            check.command(),
                            check.exit(),
                            started,
                            statuses.endsWithCheck() && !besideOthers,
                            statuses.lineToRepeat())));
        }
        return all;
    }

    private static boolean shows(String sign, Output output) {
        return Pattern.compile(SANDBOX_SIGNS.get(sign).text())
                .matcher(output.text())
                .find();
    }
}
