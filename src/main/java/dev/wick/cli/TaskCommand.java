package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.protocol.Preview;
import dev.wick.text.Sanitizer;
import dev.wick.worktree.Landing;
import dev.wick.worktree.Repository;
import dev.wick.worktree.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code wick land} and {@code wick drop}. Giving the command is the user's yes. */
abstract class TaskCommand implements Subcommand {
    @Parameters(paramLabel = "NAME", arity = "0..1")
    String name = "";

    @CommandLine.Command(description = "bring a task's changes into the checkout")
    static final class Land extends TaskCommand {
        @Option(names = "--commit", description = "also commit exactly the task's changes")
        boolean commits;

        @Option(names = "--undo", description = "take the task's landing back")
        boolean undoes;

        @Override
        Phrase carryOut(Task task, Host host) throws IOException {
            Cancellation never = new Cancellation();
            if (undoes && commits) {
                throw new IoFailure(phrase("{0} and {1} contradict each other. Give only one.", "--commit", "--undo"));
            }
            if (undoes) {
                return Landing.takeBack(task, never);
            }
            Landing landing = Landing.plan(task, commits, never);
            if (!landing.conflicts().isEmpty() || !landing.unresolved().isEmpty()) {
                throw new IoFailure(Phrase.join(
                        "\n",
                        List.of(
                                landing.conflicts().isEmpty() ? landing.unresolvedText() : landing.conflictText(),
                                phrase(
                                        "To let the model resolve it, run wick -c -w {0} and then /land.",
                                        task.name()))));
            }
            List<Preview.File> files = landing.changes(never);
            Phrase outcome = landing.apply(never);
            files.forEach(file -> host.out()
                    .println(Sanitizer.escaped(tr(file.heading())).replace("\n", "\\n") + "  +" + file.added() + " -"
                            + file.removed()));
            return Phrase.sentences(outcome, phrase("wick land {0} --undo takes it back.", task.name()));
        }
    }

    @CommandLine.Command(description = "delete a task's tree with all its changes")
    static final class Drop extends TaskCommand {
        @Override
        Phrase carryOut(Task task, Host host) throws IOException {
            if (!task.record().fields().isPresent() || !Files.exists(task.tree())) {
                task.requireOpen(task.record());
            }
            task.drop(new Cancellation());
            return phrase("The task {0} was dropped.", task.name());
        }
    }

    abstract Phrase carryOut(Task task, Host host) throws IOException;

    @Override
    public int run(Host host, Options options) throws IOException, ConfigException {
        Repository repository = Repository.of(host.folder(), host.environment());
        if (name.isEmpty()) {
            List<String> open = repository.openTasks();
            throw new ConfigException(
                    open.isEmpty()
                            ? phrase("This repository has no open task. wick -w NAME starts one.")
                            : Phrase.sentences(
                                    phrase("Give the task's name."),
                                    phrase("The open tasks are: {0}.", Phrase.list(open))));
        }
        host.report(tr(carryOut(repository.task(name), host)));
        return ExitStatus.DONE;
    }
}
