package dev.wick.cli;

import dev.wick.agent.Agent;
import dev.wick.agent.Limits;
import dev.wick.agent.Models;
import dev.wick.agent.Permissions;
import dev.wick.agent.WorkspacePlaces;
import dev.wick.base.IoErrors;
import dev.wick.config.ConfigException;
import dev.wick.config.ProjectRecord;
import dev.wick.config.Settings;
import dev.wick.demo.RecordedModel;
import dev.wick.front.phone.Phone;
import dev.wick.front.phone.WakeLock;
import dev.wick.knowledge.Library;
import dev.wick.knowledge.Memory;
import dev.wick.knowledge.SystemPrompt;
import dev.wick.os.Environment;
import dev.wick.os.device.Termux;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Sandbox;
import dev.wick.policy.Policy;
import dev.wick.policy.Rules;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.Sessions;
import dev.wick.session.Conversation;
import dev.wick.session.Journal;
import dev.wick.session.Session;
import dev.wick.session.SessionStore;
import dev.wick.tool.shell.Bash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds a session's agent from its parts, by constructors. */
final class Wiring implements Sessions {
    private static final Duration DEMO_PACE = Duration.ofMillis(14);

    private final Host host;
    private final Options options;
    private final Workspace workspace;
    private final ModelChoice choice;
    private final Optional<RecordedModel> demo;
    private final SessionStore store;
    private final Limits limits;
    private final ToolboxFactory toolboxFactory;
    private final Optional<WakeLock> wakeLock;
    private @Nullable Sandbox sandbox;

    /** A new session takes over the sandbox of the one that the user comes from. */
    private boolean sandboxesNewSessions;

    /** The flags that move a session to another server, or out of its sandbox, are for the first one resumed. */
    private boolean flagsApplyToResume;

    private Wiring(Host host, Options options, Workspace workspace, ModelChoice choice, Optional<RecordedModel> demo) {
        this.host = host;
        this.options = options;
        this.workspace = workspace;
        this.choice = choice;
        this.demo = demo;
        this.store = store(host.environment(), workspace.root());
        this.limits = options.limits();
        this.wakeLock = Termux.isHost(host.environment())
                ? Optional.of(host.cleanup().add(new WakeLock(new Termux(host.environment()))))
                : Optional.empty();
        Path checkpoints = host.environment()
                .stateFolder()
                .resolve("checkpoints")
                .resolve(store.folder().getFileName());
        this.toolboxFactory = new ToolboxFactory(host, options, choice.settings(), workspace, checkpoints);
        this.sandboxesNewSessions = options.has(Flag.SANDBOX);
        this.flagsApplyToResume = options.has(Flag.CONTINUE) || options.has(Flag.RESUME) || options.has(Flag.TELEGRAM);
    }

    /** The demo works in a new temporary folder. */
    static Wiring of(Host host, Options options, Settings settings, boolean demo) throws ConfigException, IOException {
        Environment environment = host.environment();
        Path folder = demo ? Files.createTempDirectory(environment.tempFolder(), "wick-demo-") : host.folder();
        return new Wiring(
                host,
                options,
                new Workspace(folder, environment.home()),
                ModelChoice.of(options, settings, environment),
                demo ? Optional.of(new RecordedModel(DEMO_PACE)) : Optional.empty());
    }

    static SessionStore store(Environment environment, Path workspace) {
        return new SessionStore(environment.stateFolder().resolve("sessions"), workspace);
    }

    Path workspace() {
        return workspace.root();
    }

    Secrets secrets() {
        return choice.backends().secrets();
    }

    Optional<String> demoTask() {
        return demo.map(RecordedModel::task);
    }

    /** The session that the flags ask for. */
    Port openFirst() throws Unavailable {
        String id = options.has(Flag.CONTINUE)
                ? store.latestId()
                        .orElseThrow(() ->
                                new Unavailable("This folder has no session to continue. Start one by leaving out -c."))
                : options.text(Flag.RESUME, "");
        Session session = id.isEmpty() ? Session.create(store.create()) : load(store.find(id));
        choice.settings().warnings().forEach(warning -> session.bus().publish(Event.warning(warning)));
        if (demo.isPresent()) {
            session.bus()
                    .publish(Event.info(
                            "Demo: the model is a recording. The loop, tools and approvals are real, and work in "
                                    + workspace.root() + "."));
        }
        return agentFor(session);
    }

    /** Keeps a phone awake until the returned action is run. */
    Runnable stayAwake() {
        Object holder = new Object();
        wakeLock.ifPresent(lock -> lock.set(holder, true));
        return () -> wakeLock.ifPresent(lock -> lock.set(holder, false));
    }

    /** Starts a Telegram mirror, and returns the way to stop it. */
    Runnable mirror(Port port, Runnable onStop) throws ConfigException {
        Runnable letSleep = stayAwake();
        try {
            return Bot.mirror(port, choice.settings(), host.environment(), workspace.root(), () -> {
                letSleep.run();
                onStop.run();
            });
        } catch (ConfigException e) {
            letSleep.run();
            throw e;
        }
    }

    @Override
    public List<Summary> list() {
        return store.list();
    }

    @Override
    public Port create() throws Unavailable {
        return agentFor(Session.create(store.create()));
    }

    @Override
    public Port resume(String id) throws Unavailable {
        return agentFor(load(store.find(id)));
    }

    @Override
    public Port fork(String id) throws Unavailable {
        if (!store.has(id)) {
            throw new Unavailable("There is nothing to fork yet. Send a message first.");
        }
        try {
            return agentFor(load(store.copyOf(id)));
        } catch (IOException e) {
            throw new Unavailable("Cannot copy the session: " + IoErrors.describe(e) + ".");
        }
    }

    private Port agentFor(Session session) throws Unavailable {
        session.bus().conceal(secrets());
        Environment environment = host.environment();
        Optional<Memory> memory = options.has(Flag.NO_MEMORY)
                ? Optional.empty()
                : Optional.of(new Memory(environment.stateFolder().resolve("memory.json")));
        Library library = new Library(
                workspace,
                environment,
                options.has(Flag.TRUST),
                warning -> session.bus().publish(Event.warning(warning)));
        Policy policy = new Policy(
                options.mode(),
                false,
                options.has(Flag.PLAN),
                options.has(Flag.ALLOW_HTTP),
                Rules.from(choice.settings().values().get("permissions")));
        try {
            Models models = modelsFor(session);
            Optional<Sandbox> confinement = sandboxFor(session);
            flagsApplyToResume &= session.resumedAt() == 0 && options.picksSession();
            Permissions permissions = new Permissions(
                    policy,
                    new WorkspacePlaces(workspace, environment),
                    new ProjectRecord(environment, workspace.root()));
            Agent agent = host.cleanup()
                    .add(new Agent(
                            session,
                            new Agent.Equipment(
                                    toolboxFactory.forSession(
                                            session,
                                            environment.without(
                                                    choice.backends().keyVariables()),
                                            confinement,
                                            memory,
                                            secrets()),
                                    permissions,
                                    new SystemPrompt(workspace, library, memory),
                                    models,
                                    limits)));
            if (wakeLock.isPresent()) {
                host.cleanup()
                        .add(new Phone(
                                        new Termux(environment),
                                        wakeLock.get(),
                                        agent,
                                        String.valueOf(workspace.root().getFileName()))
                                .start(options.isAttended(host)));
            }
            return agent;
        } catch (ConfigException e) {
            session.bus().close();
            throw new Unavailable(String.valueOf(e.getMessage()));
        }
    }

    private Models modelsFor(Session session) throws ConfigException {
        if (demo.isPresent()) {
            return Models.only("demo", demo.get());
        }
        return choice.forStored(
                session.conversation(),
                flagsApplyToResume,
                text -> session.bus().publish(Event.info(text)));
    }

    /** Also puts the choice into the session's log. */
    private Optional<Sandbox> sandboxFor(Session session) throws ConfigException {
        Conversation stored = session.conversation();
        boolean hadOne = stored.terms()
                .map(Event.TermsSet::sandboxed)
                .orElseGet(() -> stored.prefix()
                        .filter(prefix -> Bash.isSandboxedIn(prefix.tools()))
                        .isPresent());
        boolean keepsIt = hadOne && !(flagsApplyToResume && options.has(Flag.NO_SANDBOX));
        boolean wanted = session.resumedAt() == 0 ? sandboxesNewSessions : keepsIt || options.has(Flag.SANDBOX);
        if (wanted && sandbox == null) {
            try {
                sandbox = host.cleanup().add(Sandbox.open(workspace.root(), host.environment()));
            } catch (IOException e) {
                String why =
                        keepsIt ? "\nThis session was started with --sandbox. --no-sandbox resumes it without." : "";
                throw new ConfigException(IoErrors.describe(e) + why);
            }
        }
        if (wanted || hadOne) {
            session.bus().publish(new Event.TermsSet(wanted));
        }
        if (keepsIt && !options.has(Flag.SANDBOX)) {
            session.bus().publish(Event.info("This session keeps its sandbox. --no-sandbox resumes it without."));
        }
        sandboxesNewSessions = wanted || options.has(Flag.SANDBOX);
        return wanted ? Optional.ofNullable(sandbox) : Optional.empty();
    }

    private static Session load(Journal journal) throws Unavailable {
        try {
            return Session.resume(journal);
        } catch (IOException e) {
            throw new Unavailable("Cannot open " + IoErrors.describe(e) + ".");
        }
    }
}
