package dev.wick.agent;

import dev.wick.agent.call.Checks;
import dev.wick.agent.call.Permissions;
import dev.wick.agent.call.Toolbox;
import dev.wick.agent.command.Agent;
import dev.wick.agent.command.Workplace;
import dev.wick.agent.hook.Hooks;
import dev.wick.agent.model.ConfiguredModels;
import dev.wick.agent.model.Limits;
import dev.wick.agent.model.Models;
import dev.wick.base.Json;
import dev.wick.base.Scope;
import dev.wick.config.Backends;
import dev.wick.config.ModelTable;
import dev.wick.config.ProjectRecord;
import dev.wick.config.Settings;
import dev.wick.knowledge.Library;
import dev.wick.mcp.McpServers;
import dev.wick.mcp.transport.ServerContext;
import dev.wick.os.Environment;
import dev.wick.os.device.Desktop;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.KeptOutput;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Shell;
import dev.wick.policy.Policy;
import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Question;
import dev.wick.protocol.Secrets;
import dev.wick.provider.http.Providers;
import dev.wick.session.Journal;
import dev.wick.session.Session;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.tool.Tool;
import dev.wick.tool.WorkspacePlaces;
import dev.wick.tool.agent.AskUser;
import dev.wick.tool.device.DesktopTools;
import dev.wick.tool.file.ListDir;
import dev.wick.tool.file.WriteFile;
import dev.wick.tool.shell.Bash;
import dev.wick.tool.shell.Processes;
import dev.wick.tool.web.HttpTool;
import dev.wick.undo.Checkpoints;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A real agent, with real tools in a scratch folder, talking to a loopback server. */
public final class Rig implements AutoCloseable {
    final Scratch scratch = new Scratch();
    public final ModelServer server = new ModelServer();
    final Path log = scratch.home.resolve("log.jsonl");
    final List<Tool> moreTools = new ArrayList<>();
    Agent agent;
    public Models models;
    private long seq;

    /** Resumes the log if there is one. */
    public Agent start(String backendName, Mode mode) throws Exception {
        scratch.configure("{'backends': {'box': {'apiBase': '" + server.url() + "'}}}");
        Environment environment = scratch.environment();
        Settings settings = Settings.load(environment, scratch.work, false);
        Backends backends = new Backends(settings, environment);
        ModelTable table = new ModelTable(settings);
        models = new ConfiguredModels(
                backends.resolve(backendName, server.url()),
                "m",
                Map.of(),
                settings,
                backends,
                table,
                new Providers(table, Optional.empty(), environment, Duration.ofMinutes(1)));
        Workspace workspace = scratch.workspace();
        Shell shell = new Shell(scratch.work, environment, Optional.empty(), Encoding.UNNAMED);
        Journal journal = new Journal(log, scratch.work);
        Session session = Files.exists(log) ? Session.resume(journal) : Session.create(journal);
        seq = session.bus().lastSeq();
        Checkpoints checkpoints = new Checkpoints(
                workspace, environment, scratch.root.resolve("checkpoints/w"), new UndoLog(session.bus()));
        Processes processes = new Processes(shell, Duration.ofMinutes(2), session.bus()::publish);
        List<Tool> tools = List.of(
                new ListDir(workspace),
                new WriteFile(workspace),
                new Bash(processes),
                new AskUser(),
                new HttpTool(environment, true),
                new DesktopTools.ClipboardSet(new Desktop(environment)));
        Scope scope = new Scope();
        scope.add(session.bus());
        scope.onClose(shell::close);
        scope.onClose(checkpoints::close);
        agent = new Agent(
                session,
                Workplace.of(workspace, environment),
                new Library(workspace, environment, false, path -> false, warning -> {}),
                Optional.empty(),
                new Toolbox(
                        Stream.concat(tools.stream(), moreTools.stream()).toList(),
                        shell,
                        processes,
                        checkpoints,
                        new Hooks(settings, workspace, environment, session, shell::export),
                        new Checks(List.of(), workspace, shell, warning -> {}),
                        new KeptOutput(environment, scratch.work),
                        new McpServers(
                                Json.ABSENT,
                                new ServerContext(
                                        scratch.work,
                                        scratch.environment(),
                                        scratch.environment(),
                                        new Secrets(Map.of()),
                                        warning -> {})),
                        Secrets.NONE,
                        true,
                        true),
                new Permissions(
                        new Policy(mode, false, false, false, Rules.NONE),
                        new WorkspacePlaces(workspace, environment),
                        new ProjectRecord(environment, scratch.work)),
                models,
                new Limits(0, 0, 0),
                scope);
        return agent;
    }

    Event next() throws InterruptedException {
        agent.feed().awaitEvent(seq);
        Entry entry = agent.feed().read(seq).entries().get(0);
        seq = entry.seq();
        return entry.event();
    }

    <E extends Event> E next(Class<E> kind) throws InterruptedException {
        Event event = next();
        return kind.isInstance(event) ? kind.cast(event) : next(kind);
    }

    void answer(Answer.Choice choice) throws InterruptedException {
        agent.send(new Command.Respond(next(Event.Asked.class).question().id(), Answer.of(choice)));
    }

    void answerInWords(String words) throws InterruptedException {
        Question question = next(Event.Asked.class).question();
        agent.send(new Command.Respond(question.id(), question.answerIn(words)));
    }

    @Override
    public void close() {
        if (agent != null) {
            agent.close();
        }
        server.close();
        scratch.close();
    }
}
