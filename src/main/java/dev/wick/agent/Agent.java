package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import dev.wick.knowledge.Memory;
import dev.wick.knowledge.Overview;
import dev.wick.knowledge.SystemPrompt;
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
import dev.wick.undo.Checkpoints;
import java.io.IOException;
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

    /** What an agent works with. */
    public record Equipment(
            Toolbox toolbox, Permissions permissions, SystemPrompt systemPrompt, Models models, Limits limits) {
        String overview() {
            return new Overview(systemPrompt.workspace(), toolbox.shell(), permissions::hides).text();
        }
    }

    private final Session session;
    private final Equipment equipment;
    private final EventBus bus;
    private final Approvals approvals;
    private final ToolRunner runner;
    private final Requester requester;
    private final Rewinder rewinder;
    private final Jobs jobs;
    private final Reminders reminders;
    private final ModelControls modelControls;
    private final Asides asides;
    private final Scope scope;

    /** Closing the agent closes {@code scope}, which must hold the session's bus, and the other way round. */
    public Agent(Session session, Equipment equipment, Scope scope) {
        this.scope = scope;
        this.session = session;
        this.equipment = equipment;
        bus = session.bus();
        approvals = new Approvals(bus, equipment.permissions());
        SubAgents subAgents = new SubAgents(session, equipment, approvals);
        AgentProfile profile = new AgentProfile(
                () -> withRemind(subAgents.toolsFor(Entry.MAIN_AGENT, 0)),
                () -> equipment.toolbox().servers().instructions() + equipment.overview(),
                RoleLimits.NONE);
        Loop loop = Loop.of(session, equipment, equipment.models(), profile, approvals);
        runner = loop.tools();
        requester = loop.requester();
        rewinder = new Rewinder(bus, equipment.toolbox().checkpoints(), approvals);
        Mentions mentions = new Mentions(equipment.systemPrompt().workspace(), equipment.permissions()::hides, bus);
        UserMessages userMessages = new UserMessages(bus, mentions, equipment, loop);
        jobs = new Jobs(bus, (inbox, cancellation) -> {
            equipment.limits().beginMessage();
            subAgents.beginMessage();
            long start = bus.lastSeq();
            Checkpoints checkpoints = equipment.toolbox().checkpoints();
            checkpoints.beginTurn();
            Event.TurnEnded ending;
            try {
                ending = loop.run(new UserTurn(bus, userMessages, approvals, inbox), cancellation);
            } finally {
                checkpoints.endTurn(start, cancellation);
            }
            return equipment.toolbox().hooks().explain(ending);
        });
        scope.onClose(equipment.toolbox()::close);
        scope.onClose(jobs::close);
        modelControls = new ModelControls(bus, equipment, requester, jobs);
        asides = scope.add(new Asides(session, equipment));
        bus.publish(equipment.models().selected());
        reminders = scope.add(new Reminders(session, jobs, System::currentTimeMillis));
        if (equipment.toolbox().hasScreen() && session.resumedAt() > 0) {
            reminders.resume();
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
        } else if (command instanceof Command.AskAside aside) {
            asides.ask(aside.question());
        } else if (command instanceof Command.TakeBack) {
            jobs.takeBack();
        } else if (command instanceof Command.SetMode set) {
            approvals.setMode(set.mode());
        } else if (command instanceof Command.SetPlanning set) {
            approvals.setPlanning(set.on());
        } else if (command instanceof Command.AddFolder add) {
            new AddedFolders(bus, equipment).add(add.path());
        } else if (command instanceof Command.RemoveRule remove) {
            bus.publish(Event.info(equipment.permissions().remove(remove.rule())));
        } else if (command instanceof Command.Notify notify) {
            bus.publish(notify.notice());
        } else if (command instanceof Command.RestartServer restart) {
            bus.publish(Event.info(equipment.toolbox().servers().restart(restart.name())));
        } else if (command instanceof Command.Forget forget) {
            forget(forget.memoryKey());
        } else if (command instanceof Command.WarmUp) {
            modelControls.warmUp();
        } else {
            queue(command);
        }
    }

    /** The commands that wait for the running turn to end. */
    private void queue(Command command) {
        if (command instanceof Command.Undo) {
            enqueue(phrase("Undo will ask when this turn ends."), rewinder::undo);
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
                    cancellation -> runShell(shell.command(), cancellation));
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
            ServerSignIn flow =
                    new ServerSignIn(bus, approvals, equipment.toolbox().servers());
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
    public Report report(Topic topic, Cancellation cancellation) {
        return new Reports(session, equipment, requester).on(topic, cancellation);
    }

    @Override
    public List<PromptCommand> promptCommands() {
        return Stream.concat(
                        equipment.systemPrompt().library().promptCommands().stream(),
                        equipment.toolbox().servers().promptCommands().stream())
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

    /** A headless run ends with its turn, so it has no later. */
    private List<Tool> withRemind(List<Tool> tools) {
        boolean isOffered = equipment.toolbox().hasScreen()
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
                    new Bash(equipment.toolbox().shell()).prepare(command, USER_COMMAND_TIME),
                    requester.roomForResults(),
                    cancellation);
            bus.publish(new Event.ContextAdded(Event.ContextAdded.Source.SHELL, Phrase.plain(command), output.text()));
            return DONE;
        } catch (ToolException e) {
            return new Event.TurnEnded(Outcome.FAILED, Phrase.plain(String.valueOf(e.getMessage())));
        }
    }

    private Event.TurnEnded compact(String focus, Cancellation cancellation) {
        equipment.limits().beginMessage();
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
        Optional<Memory> memory = equipment.systemPrompt().memory();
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
}
