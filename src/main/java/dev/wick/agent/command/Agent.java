package dev.wick.agent.command;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.agent.GoalRounds;
import dev.wick.agent.Jobs;
import dev.wick.agent.Loop;
import dev.wick.agent.Mentions;
import dev.wick.agent.Reminders;
import dev.wick.agent.SubAgents;
import dev.wick.agent.TurnRecord;
import dev.wick.agent.UserMessages;
import dev.wick.agent.UserTurn;
import dev.wick.agent.call.Approvals;
import dev.wick.agent.call.Permissions;
import dev.wick.agent.call.RoleLimits;
import dev.wick.agent.call.ToolRunner;
import dev.wick.agent.call.Toolbox;
import dev.wick.agent.model.Compactor;
import dev.wick.agent.model.Limits;
import dev.wick.agent.model.Models;
import dev.wick.agent.model.Outages;
import dev.wick.agent.model.Requester;
import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import dev.wick.knowledge.Library;
import dev.wick.knowledge.Memory;
import dev.wick.knowledge.SystemPrompt;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Sandbox;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.TurnEnded.Outcome;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.protocol.Tokens;
import dev.wick.provider.ProviderException;
import dev.wick.session.EventBus;
import dev.wick.session.Session;
import dev.wick.tool.Output;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.agent.Remind;
import dev.wick.tool.shell.Bash;
import dev.wick.tool.shell.ScriptTool;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One session's agent, as front ends see it: commands in, events out. */
public final class Agent implements Port {
    private static final Duration USER_COMMAND_TIME = Duration.ofHours(1);
    private static final long COMPACTED_TOKENS = 20_000;
    private static final Event.TurnEnded DONE = new Event.TurnEnded(Outcome.DONE, Phrase.NONE);

    private final Session session;
    private final Workspace workspace;
    private final Library library;
    private final Optional<Memory> memory;
    private final Toolbox toolbox;
    private final Permissions permissions;
    private final Limits limits;
    private final Reports reports;
    private final EventBus bus;
    private final Approvals approvals;
    private final ToolRunner runner;
    private final Requester requester;
    private final Rewinder rewinder;
    private final Jobs jobs;
    private final Reminders reminders;
    private final ModelControls modelControls;
    private final Asides asides;
    private final GoalControls goals;
    private final TaskControls tasks;
    private final Outages outages;

    /** Ends the user's own commands that run beside a turn. */
    private volatile Cancellation besideTurn = new Cancellation();

    private final Scope scope;

    /** Closing the agent closes {@code scope}, which must hold the session's bus and tools, and the other way round. */
    public Agent(
            Session session,
            Workplace place,
            Library library,
            Optional<Memory> memory,
            Toolbox toolbox,
            Permissions permissions,
            Models models,
            Limits limits,
            Scope scope) {
        this.scope = scope;
        this.session = session;
        this.workspace = place.workspace();
        this.library = library;
        this.memory = memory;
        this.toolbox = toolbox;
        this.permissions = permissions;
        this.limits = limits;
        bus = session.bus();
        approvals = new Approvals(bus, permissions);
        outages = new Outages(
                bus,
                models,
                () -> toolbox.hasScreen() || session.conversation().goal().isActive());
        Loop.Factory loops = new Loop.Factory(
                toolbox, permissions, approvals, new SystemPrompt(workspace, library, memory), limits, outages);
        SubAgents subAgents = new SubAgents(session, workspace, library, toolbox, models, loops);
        Loop loop = loops.create(
                session,
                models,
                () -> withRemind(subAgents.toolsFor(Entry.MAIN_AGENT, 0)),
                toolbox.servers()::instructions,
                RoleLimits.NONE);
        runner = loop.tools();
        requester = loop.requester();
        reports = new Reports(session, toolbox, permissions, memory, models, requester);
        rewinder = new Rewinder(bus, toolbox.checkpoints().reversals(), approvals);
        Mentions mentions = new Mentions(workspace, permissions::hides, bus);
        UserMessages userMessages = new UserMessages(bus, mentions, library, toolbox.hooks(), toolbox.servers(), loop);
        tasks = new TaskControls(session, place, loop, toolbox, this::runShell);
        jobs = new Jobs(
                bus,
                (inbox, cancellation) -> tasks.occupy(cancellation, () -> {
                    subAgents.beginMessage();
                    TurnRecord record = new TurnRecord(bus);
                    GoalRounds rounds = new GoalRounds(session, loop, record);
                    return runTurn(
                            loop,
                            new UserTurn(bus, userMessages, approvals, inbox, toolbox.processes(), rounds),
                            record,
                            cancellation);
                }));
        goals = new GoalControls(session, jobs);
        scope.onClose(() -> besideTurn.cancel());
        scope.onClose(jobs::close);
        modelControls = new ModelControls(bus, models, workspace.root(), requester, jobs);
        asides = scope.add(new Asides(session, toolbox.hooks(), models, limits));
        bus.publish(models.selected());
        reminders = scope.add(new Reminders(session, jobs, System::currentTimeMillis));
        if (toolbox.hasScreen() && session.resumedAt() > 0) {
            reminders.resume();
        }
        goals.pause();
    }

    private Event.TurnEnded runTurn(Loop loop, UserTurn user, TurnRecord record, Cancellation cancellation) {
        limits.beginMessage();
        long start = bus.lastSeq();
        toolbox.checkpoints().beginTurn();
        boolean isDone = false;
        try {
            Event.TurnEnded ending = toolbox.hooks().explain(loop.run(user, cancellation));
            isDone = ending.outcome() == Outcome.DONE;
            return ending;
        } finally {
            toolbox.checkpoints().endTurn(start, cancellation);
            outages.endTurn();
            record.result(session.conversation().todo())
                    .ifPresent(result -> bus.publish(new Event.TurnChecked(result)));
            if (!isDone) {
                goals.pause();
            }
        }
    }

    @Override
    public void send(Command command) {
        if (command instanceof Command.Say say) {
            reminders.userSpoke();
            jobs.say(say);
        } else if (command instanceof Command.CancelReminder cancel) {
            boolean found = reminders.cancel(reminder -> cancel.number() == 0 || reminder.number() == cancel.number());
            bus.publish(
                    found
                            ? Event.info(phrase("The reminder is cancelled."))
                            : Event.warning(phrase("There is no such reminder. /reminders lists them.")));
        } else if (command instanceof Command.Respond respond) {
            approvals.answer(respond.questionId(), respond.answer());
        } else if (command instanceof Command.Interrupt) {
            jobs.interrupt();
            asides.interrupt();
            besideTurn.cancel();
        } else if (command instanceof Command.SetGoal set) {
            goals.set(set);
        } else if (command instanceof Command.ChangeGoal change) {
            goals.change(change.status());
        } else if (command instanceof Command.RunShell shell && approvals.isAsking()) {
            runBesideTurn(shell.command());
        } else if (command instanceof Command.SelectModel select && outages.isWaiting()) {
            modelControls.select(select);
            outages.endWait();
        } else if (command instanceof Command.AskAside aside) {
            asides.ask(aside.question());
        } else if (command instanceof Command.TakeBack) {
            jobs.takeBack();
        } else if (command instanceof Command.SetMode set) {
            approvals.setMode(set.mode());
        } else if (command instanceof Command.SetPlanning set) {
            approvals.setPlanning(set.on());
        } else if (command instanceof Command.AddFolder add) {
            bus.publish(addFolder(add.path()));
        } else if (command instanceof Command.RemoveRule remove) {
            bus.publish(Event.info(permissions.remove(remove.rule())));
        } else if (command instanceof Command.Notify notify) {
            bus.publish(notify.notice());
        } else if (command instanceof Command.RestartServer restart) {
            bus.publish(Event.info(toolbox.servers().restart(restart.name())));
        } else if (command instanceof Command.Forget forget) {
            forget(forget.memoryKey());
        } else if (command instanceof Command.Rename rename) {
            tasks.rename(rename.title());
        } else if (command instanceof Command.WarmUp) {
            modelControls.warmUp();
        } else {
            queue(command);
        }
    }

    /** The commands that wait for the running turn to end. */
    private void queue(Command command) {
        if (command instanceof Command.Undo) {
            enqueue(
                    phrase("Undo will ask when this turn ends."),
                    cancellation -> tasks.isLanded() ? tasks.takeBack(cancellation) : rewinder.undo(cancellation));
        } else if (command instanceof Command.Land land) {
            enqueue(
                    phrase("wick will ask about the task when this turn ends."),
                    cancellation -> tasks.land(land.commits(), jobs::say, cancellation));
        } else if (command instanceof Command.Drop) {
            enqueue(phrase("wick will ask about the task when this turn ends."), tasks::drop);
        } else if (command instanceof Command.UndoPath undo) {
            enqueue(
                    phrase("Undo will ask when this turn ends."),
                    cancellation -> rewinder.undoPath(undo.path(), cancellation));
        } else if (command instanceof Command.Review review) {
            enqueue(
                    phrase("The review will end when this turn ends."),
                    cancellation -> rewinder.review(review, cancellation));
        } else if (command instanceof Command.Redo) {
            enqueue(phrase("Redo will ask when this turn ends."), rewinder::redo);
        } else if (command instanceof Command.Rewind rewind) {
            enqueue(
                    phrase("Rewinding will start when this turn ends."),
                    cancellation -> rewinder.rewind(rewind, cancellation));
        } else if (command instanceof Command.RunShell shell) {
            enqueue(
                    phrase("The command will run when this turn ends."),
                    cancellation -> tasks.occupy(cancellation, () -> runShell(shell.command(), cancellation)));
        } else if (command instanceof Command.Compact compact) {
            enqueue(
                    phrase("The conversation will be compacted when this turn ends."),
                    cancellation -> compact(compact.focus(), cancellation));
        } else if (command instanceof Command.SelectModel select) {
            betweenTurns(phrase("The model will change when this turn ends."), () -> modelControls.select(select));
        } else if (command instanceof Command.SetEffort set) {
            betweenTurns(
                    phrase("The effort will change when this turn ends."), () -> modelControls.setEffort(set.effort()));
        } else if (command instanceof Command.SignIn signIn) {
            ServerSignIn flow = new ServerSignIn(bus, approvals, toolbox.servers());
            enqueue(
                    phrase("The sign-in will change when this turn ends."),
                    cancellation -> flow.run(signIn, cancellation));
        }
    }

    @Override
    public String sessionId() {
        return session.id();
    }

    @Override
    public long resumedAt() {
        return session.resumedAt();
    }

    @Override
    public Feed feed() {
        return bus;
    }

    @Override
    public State state() {
        if (approvals.isAsking()) {
            return State.WAITING;
        }
        return jobs.isWorking() ? State.WORKING : State.IDLE;
    }

    @Override
    public boolean hasEnded() {
        return bus.isClosed();
    }

    @Override
    public Report report(Report.Topic topic, Cancellation cancellation) {
        return reports.on(topic, cancellation);
    }

    @Override
    public List<PromptCommand> promptCommands() {
        return Stream.concat(library.promptCommands().stream(), toolbox.servers().promptCommands().stream())
                .toList();
    }

    @Override
    public void close() {
        scope.close();
    }

    @Override
    public boolean hasReminders() {
        return reminders.arePending();
    }

    /** A headless run cannot wait for a reminder. */
    private List<Tool> withRemind(List<Tool> tools) {
        boolean isOffered = toolbox.hasScreen()
                && tools.stream()
                        .noneMatch(tool ->
                                tool instanceof ScriptTool && tool.spec().name().equals("remind"));
        return isOffered
                ? Stream.concat(tools.stream(), Stream.of(new Remind(reminders)))
                        .toList()
                : tools;
    }

    private void enqueue(Phrase promise, Function<Cancellation, Event.TurnEnded> work) {
        if (jobs.isBusy()) {
            bus.publish(Event.info(promise));
        }
        jobs.add(cancellation ->
                cancellation.isCancelled() ? Loop.ending(ProviderException.cancelled()) : work.apply(cancellation));
    }

    private Event.TurnEnded runShell(String command, Cancellation cancellation) {
        try {
            Output output = runner.execute(
                    "",
                    "bash",
                    Bash.unconfined(toolbox.processes()).prepare(command, USER_COMMAND_TIME),
                    requester.roomForResults(),
                    cancellation);
            bus.publish(new Event.ContextAdded(Event.ContextAdded.Source.SHELL, Phrase.plain(command), output.text()));
            return DONE;
        } catch (ToolException e) {
            return new Event.TurnEnded(Outcome.FAILED, Phrase.plain(String.valueOf(e.getMessage())));
        }
    }

    /** The user may need to look at something before they can answer a question. */
    private void runBesideTurn(String command) {
        Cancellation own = besideTurn.isCancelled() ? new Cancellation() : besideTurn;
        besideTurn = own;
        Threads.start("user command", () -> {
            Phrase failure = runShell(command, own).message();
            if (!failure.isEmpty()) {
                bus.publish(Event.warning(failure));
            }
        });
    }

    private Event.TurnEnded compact(String focus, Cancellation cancellation) {
        limits.beginMessage();
        long present = session.conversation().items().stream()
                .mapToLong(item -> Tokens.in(item.message()))
                .sum();
        try {
            return requester.compact(
                            Compactor.Goal.onRequest(Math.min(COMPACTED_TOKENS, present / 2), focus), cancellation)
                    ? DONE
                    : new Event.TurnEnded(Outcome.DONE, phrase("There is nothing to compact yet."));
        } catch (ProviderException e) {
            return Loop.ending(e);
        }
    }

    private void betweenTurns(Phrase promise, Runnable change) {
        if (jobs.isBusy()) {
            enqueue(promise, cancellation -> {
                change.run();
                return DONE;
            });
        } else {
            change.run();
        }
    }

    private void forget(String key) {
        try {
            boolean existed = memory.isPresent() && memory.get().save(key, "");
            bus.publish(Event.info(
                    existed
                            ? phrase("Forgot \"{0}\".", key)
                            : phrase("There is no note \"{0}\". /memory lists them.", key)));
        } catch (IOException e) {
            bus.publish(Event.warning(IoErrors.describe(e)));
        }
    }

    /** It takes effect at once, and the model is told with the next message. Returns the notice for the user. */
    private Event addFolder(String name) {
        if (name.isEmpty()) {
            String folders = workspace.folders().stream().map(Path::toString).collect(joining(", "));
            return Event.info(phrase("The workspace is {0}. /add-dir PATH adds a folder.", folders));
        }
        try {
            Path folder = workspace.folderToAdd(name);
            if (!workspace.add(folder)) {
                return Event.info(phrase("{0} is in the workspace already.", folder));
            }
            permissions.coverAddedFolders();
            bus.publish(new Event.TermsSet(
                    toolbox.shell().isSandboxed(),
                    workspace.added().stream().map(Path::toString).toList(),
                    toolbox.shell().sandbox().filter(Sandbox::hasNetwork).isPresent()));
            return Event.info(phrase("Added {0} to this session's workspace.", folder));
        } catch (IOException e) {
            return Event.warning(IoErrors.describe(e));
        }
    }
}
