package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.call.Permissions;
import dev.wick.agent.call.Toolbox;
import dev.wick.agent.command.Agent;
import dev.wick.agent.command.Workplace;
import dev.wick.agent.model.Models;
import dev.wick.app.SessionSpec.Switch;
import dev.wick.base.IoErrors;
import dev.wick.base.Scope;
import dev.wick.config.ConfigException;
import dev.wick.config.Languages;
import dev.wick.config.ProjectRecord;
import dev.wick.demo.RecordedModel;
import dev.wick.front.phone.Phone;
import dev.wick.front.phone.WakeLock;
import dev.wick.knowledge.Library;
import dev.wick.knowledge.Memory;
import dev.wick.live.Marks;
import dev.wick.os.Environment;
import dev.wick.os.device.Termux;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Sandbox;
import dev.wick.policy.Policy;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Port;
import dev.wick.protocol.Reminder;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.Sessions;
import dev.wick.protocol.Sessions.Unavailable;
import dev.wick.session.EventBus;
import dev.wick.session.Journal;
import dev.wick.session.Session;
import dev.wick.session.SessionStore;
import dev.wick.tool.WorkspacePlaces;
import dev.wick.worktree.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Builds the sessions of one {@link SessionSpec}, for one front end at a time. A process can have several of these.
 * Closing a session's port closes all that was built for it.
 */
public final class Wiring {
    private static final Duration DEMO_PACE = Duration.ofMillis(14);

    private final Application application;
    private final SessionSpec spec;
    private final Workspace workspace;
    private final SessionStore store;
    private final ModelChoice modelChoice;
    private final SandboxChoice sandboxChoice;
    private final FolderChoice folderChoice;
    private final TaskChoice taskChoice;
    private final Optional<RecordedModel> demo;
    private final Scope sessions;

    public Wiring(Application application, SessionSpec spec) throws ConfigException, IOException {
        Environment environment = application.environment();
        this.application = application;
        this.spec = spec;
        this.workspace = new Workspace(
                spec.project(), environment.home(), spec.settings().encoding());
        this.store = application.store(spec.project());
        this.modelChoice = ModelChoice.of(spec.model(), spec.settings(), environment);
        this.folderChoice = new FolderChoice(
                workspace, spec.grants().folders(), spec.settings().addedFolders());
        this.taskChoice = new TaskChoice(workspace.root(), environment);
        this.sandboxChoice = new SandboxChoice(
                spec, workspace, environment, application.scope().child());
        this.demo = spec.has(Switch.DEMO)
                ? Optional.of(new RecordedModel(DEMO_PACE, Languages.of(spec.settings(), environment)))
                : Optional.empty();
        this.sessions = application.scope().child(); // made last, so that sessions close before their sandbox
    }

    private Port assemble(Session session, boolean overrides) throws Unavailable {
        return assemble(session, Optional.empty(), Optional.empty(), overrides);
    }

    /** The whole of a session, in the order in which its parts are made. */
    private Port assemble(Session session, Optional<Sessions.Kept> kept, Optional<Task> given, boolean overrides)
            throws Unavailable {
        Scope scope = sessions.child();
        EventBus bus = scope.add(session.bus());
        bus.conceal(secrets());
        Environment environment = application.environment();
        try {
            Models models = modelsFor(session, kept, overrides);
            Optional<Task> task = taskChoice.forSession(session, given, scope);
            Workspace workspace = folderChoice.forSession(session, task, overrides);
            Optional<Sandbox> sandbox = sandboxChoice.forSession(session, workspace, overrides);
            Optional<Memory> memory = spec.has(Switch.NO_MEMORY)
                    ? Optional.empty()
                    : Optional.of(new Memory(environment.stateFolder().resolve("memory.json")));
            Policy policy = policy(kept);
            Library library = new Library(
                    workspace,
                    environment,
                    spec.has(Switch.TRUST),
                    new WorkspacePlaces(workspace, environment).hiddenBy(policy.rules()),
                    text -> bus.publish(Event.warning(text)));
            Toolbox toolbox = new ToolboxFactory(
                            environment,
                            spec,
                            modelChoice.backends(),
                            workspace,
                            application.checkpointsOf(new SessionStore(store.root(), workspace.root())))
                    .forSession(session, sandbox, memory);
            scope.onClose(toolbox::close);
            Places places = new WorkspacePlaces(
                    workspace,
                    spec.settings().forCommands(environment),
                    library::isInListedSkill,
                    path -> toolbox.checkpoints().canBringBack(path, session.conversation()::createdVersion));
            Permissions permissions =
                    new Permissions(policy, places, new ProjectRecord(environment, store.workspace()));
            Agent agent = new Agent(
                    session,
                    task.isEmpty()
                            ? Workplace.of(workspace, environment)
                            : new Workplace(
                                    workspace,
                                    task.get().occupancy(),
                                    task,
                                    spec.settings().worktreeSetUp()),
                    library,
                    memory,
                    toolbox,
                    permissions,
                    models,
                    spec.limits().forSession(),
                    scope);
            application.wakeLock().ifPresent(lock -> scope.add(phoneFor(agent, lock)));
            application
                    .failures()
                    .listen(scope, text -> bus.publish(new Event.Noticed(Event.Noticed.Level.ERROR, text)));

            return agent;
        } catch (ConfigException e) {
            scope.close();
            throw new Unavailable(e.explanation(), e);
        } catch (Unavailable e) {
            scope.close();
            throw e;
        }
    }

    /**
     * Opens the session that the user named along with the spec, or a new one if {@code id} is "". It shows the
     * warnings about the settings.
     */
    public Port openFirst(String id) throws Unavailable {
        Optional<Task> task =
                id.isEmpty() && !spec.task().isEmpty() ? Optional.of(taskChoice.named(spec.task())) : Optional.empty();
        Session session = id.isEmpty() ? Session.create(store.create()) : load(store.find(id));
        showWarnings(session);
        if (spec.mode() == Mode.ASK_ALL && !spec.grants().rules().isEmpty()) {
            session.bus()
                    .publish(Event.warning(phrase("--allow has no effect while --approve asks before every call.")));
        }
        if (demo.isPresent()) {
            session.bus()
                    .publish(Event.info(phrase(
                            "Demo: the model is a recording. The loop, tools and approvals are real, and work in {0}.",
                            workspace.root())));
        }
        return assemble(session, Optional.empty(), task, /* overrides= */ true);
    }

    public Port create() throws Unavailable {
        return assemble(Session.create(store.create()), /* overrides= */ false);
    }

    /** With {@code isFirst}, it shows the warnings about the settings. */
    Port create(Sessions.Kept kept, boolean isFirst) throws Unavailable {
        Session session = Session.create(store.create());
        if (isFirst) {
            showWarnings(session);
        }
        return assemble(session, Optional.of(kept), Optional.empty(), /* overrides= */ false);
    }

    /** See {@link Sessions#createTask}. */
    Port createTask(Sessions.Kept kept, String text) throws Unavailable {
        Task task = taskChoice.newFor(secrets().mask(text));
        return assemble(Session.create(store.create()), Optional.of(kept), Optional.of(task), /* overrides= */ false);
    }

    /** See {@link Sessions#resume}. */
    public Port resume(String id, boolean overrides) throws Unavailable {
        return assemble(load(store.find(id)), overrides);
    }

    public Port fork(String id) throws Unavailable {
        if (!store.has(id)) {
            throw new Unavailable(phrase("There is nothing to fork yet. Send a message first."));
        }
        try {
            Session copy = load(store.copyOf(id));
            List<Reminder> reminders = copy.conversation().reminders();
            reminders.forEach(reminder -> copy.bus().publish(new Event.ReminderEnded(reminder.number())));
            if (!reminders.isEmpty()) {
                copy.bus().publish(Event.info(phrase("The reminders stay with session {0}.", id)));
            }
            return assemble(copy, /* overrides= */ false);
        } catch (IOException e) {
            throw new Unavailable(phrase("Cannot copy the session: {0}.", IoErrors.describe(e)));
        }
    }

    public SessionSpec spec() {
        return spec;
    }

    public SessionStore store() {
        return store;
    }

    public Secrets secrets() {
        return modelChoice.backends().secrets();
    }

    public Optional<String> demoTask() {
        return demo.map(RecordedModel::task);
    }

    Application application() {
        return application;
    }

    private void showWarnings(Session session) {
        spec.settings().warnings().forEach(warning -> session.bus().publish(Event.warning(warning)));
    }

    private Models modelsFor(Session session, Optional<Sessions.Kept> kept, boolean overrides) throws ConfigException {
        if (demo.isPresent()) {
            return Models.only("demo", demo.get());
        }
        if (kept.isPresent()) {
            return modelChoice.like(kept.get().model());
        }
        return modelChoice.forStored(
                session.conversation(), overrides, text -> session.bus().publish(Event.info(text)));
    }

    private Policy policy(Optional<Sessions.Kept> kept) {
        Rules rules = spec.settings().rules().withAllowed(spec.grants().rules());
        return new Policy(
                kept.map(Sessions.Kept::mode).orElse(spec.mode()),
                /* yesToAll= */ false,
                kept.map(Sessions.Kept::planning).orElse(spec.has(Switch.PLAN)),
                spec.has(Switch.ALLOW_HTTP),
                rules,
                /* attended= */ !spec.has(Switch.UNATTENDED));
    }

    private Phone phoneFor(Port agent, WakeLock lock) {
        String project = String.valueOf(workspace.root().getFileName());
        return new Phone(
                        new Termux(application.environment()),
                        lock,
                        agent,
                        project,
                        () -> new Marks(application.environment()).has(agent.sessionId(), Marks.ALONE))
                .start(!spec.has(Switch.UNATTENDED));
    }

    private static Session load(Journal journal) throws Unavailable {
        try {
            return Session.resume(journal);
        } catch (IOException e) {
            throw new Unavailable(phrase("Cannot open {0}.", IoErrors.describe(e)), e);
        }
    }
}
