package dev.wick;

import dev.wick.agent.Agent;
import dev.wick.agent.Hooks;
import dev.wick.agent.Limits;
import dev.wick.agent.Models;
import dev.wick.agent.Permissions;
import dev.wick.agent.Toolbox;
import dev.wick.agent.WorkspacePlaces;
import dev.wick.config.ConfigException;
import dev.wick.config.ProjectRecord;
import dev.wick.config.Settings;
import dev.wick.demo.RecordedModel;
import dev.wick.knowledge.Library;
import dev.wick.knowledge.Memory;
import dev.wick.knowledge.SystemPrompt;
import dev.wick.os.Desktop;
import dev.wick.os.Environment;
import dev.wick.os.IoErrors;
import dev.wick.os.Sandbox;
import dev.wick.os.Shell;
import dev.wick.os.Workspace;
import dev.wick.policy.Policy;
import dev.wick.policy.Rules;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.Sessions;
import dev.wick.session.Journal;
import dev.wick.session.Session;
import dev.wick.session.SessionStore;
import dev.wick.tool.AskUser;
import dev.wick.tool.Bash;
import dev.wick.tool.DesktopTools;
import dev.wick.tool.EditFile;
import dev.wick.tool.Git;
import dev.wick.tool.GlobFiles;
import dev.wick.tool.GrepFiles;
import dev.wick.tool.HttpTool;
import dev.wick.tool.ListDir;
import dev.wick.tool.Processes;
import dev.wick.tool.ReadFile;
import dev.wick.tool.RecallMemory;
import dev.wick.tool.SaveMemory;
import dev.wick.tool.ScriptTool;
import dev.wick.tool.Todo;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.UndoTools;
import dev.wick.tool.WriteFile;
import dev.wick.undo.Checkpoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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
    private final Optional<Sandbox> sandbox;

    private Wiring(Host host, Options options, Workspace workspace, ModelChoice choice, Optional<RecordedModel> demo)
            throws ConfigException {
        this.host = host;
        this.options = options;
        this.workspace = workspace;
        this.choice = choice;
        this.demo = demo;
        this.store = store(host.environment(), workspace.root());
        this.limits = options.limits();
        try {
            this.sandbox = options.has(Flag.SANDBOX)
                    ? Optional.of(host.cleanup().add(Sandbox.open(workspace.root(), host.environment())))
                    : Optional.empty();
        } catch (IOException e) {
            throw new ConfigException(IoErrors.describe(e));
        }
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

    /** What to print after the screen has closed. */
    Optional<String> farewell(Port port) {
        if (demo.isPresent()) {
            return Optional.of("The demo's files are in " + workspace.root());
        }
        return store.has(port.sessionId()) ? Optional.of("To go on: wick -r " + port.sessionId()) : Optional.empty();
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
            Models models = demo.isPresent()
                    ? Models.only("demo", demo.get())
                    : choice.models(session.conversation().model());
            Permissions permissions = new Permissions(
                    policy,
                    new WorkspacePlaces(workspace, environment),
                    new ProjectRecord(environment, workspace.root()));
            return host.cleanup()
                    .add(new Agent(
                            session,
                            new Agent.Equipment(
                                    toolbox(session, memory),
                                    permissions,
                                    new SystemPrompt(workspace, library, memory),
                                    models,
                                    limits)));
        } catch (ConfigException e) {
            session.bus().close();
            throw new Unavailable(String.valueOf(e.getMessage()));
        }
    }

    private Toolbox toolbox(Session session, Optional<Memory> memory) {
        Environment environment = host.environment().without(choice.backends().keyVariables());
        session.bus().conceal(secrets());
        Shell shell = new Shell(workspace.root(), environment, sandbox);
        Processes processes = new Processes(shell);
        Path stored = environment
                .stateFolder()
                .resolve("checkpoints")
                .resolve(store.folder().getFileName());
        Checkpoints checkpoints =
                new Checkpoints(workspace, environment, stored, session.bus(), session.bus()::publish);
        Desktop desktop = new Desktop(environment);

        List<Tool> tools = new ArrayList<>(List.of(
                new ReadFile(workspace),
                new WriteFile(workspace),
                new EditFile(workspace),
                new ListDir(workspace),
                new GlobFiles(workspace, environment),
                new GrepFiles(workspace, environment),
                new Bash(shell),
                new Git(new Bash(shell)),
                processes.startTool(),
                processes.statusTool(),
                processes.stopTool(),
                new HttpTool(environment, false),
                new HttpTool(environment, true),
                new Todo(),
                new AskUser(),
                new DesktopTools.Notify(desktop),
                new DesktopTools.ClipboardGet(desktop),
                new DesktopTools.ClipboardSet(desktop),
                new UndoTools.Checkpoint(checkpoints),
                new UndoTools.Undo(checkpoints)));
        memory.ifPresent(notes -> tools.addAll(List.of(new SaveMemory(notes), new RecallMemory(notes))));
        choice.settings().scripts().forEach((file, source) -> {
            try {
                Tool script = new ScriptTool(file, source, shell);
                if (tools.stream()
                        .anyMatch(
                                tool -> tool.spec().name().equals(script.spec().name()))) {
                    throw new ToolException("Its name is that of another tool. Change its \"#@name:\" line.");
                }
                tools.add(script);
            } catch (ToolException e) {
                session.bus().publish(Event.warning("Ignoring " + file + ". " + e.getMessage()));
            }
        });
        Hooks hooks = new Hooks(choice.settings().values().get("hooks"), workspace.root(), environment, session);
        return new Toolbox(
                tools,
                shell,
                processes,
                checkpoints,
                hooks,
                secrets(),
                !options.has(Flag.NO_PARALLEL),
                !options.isHeadless(host));
    }

    private static Session load(Journal journal) throws Unavailable {
        try {
            return Session.resume(journal);
        } catch (IOException e) {
            throw new Unavailable("Cannot open " + IoErrors.describe(e) + ".");
        }
    }
}
