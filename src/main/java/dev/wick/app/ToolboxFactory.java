package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.UndoLog;
import dev.wick.agent.call.Checks;
import dev.wick.agent.call.Toolbox;
import dev.wick.agent.hook.Hooks;
import dev.wick.app.SessionSpec.Switch;
import dev.wick.base.Phrase;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.SearchEngine;
import dev.wick.config.Settings;
import dev.wick.knowledge.Memory;
import dev.wick.mcp.McpServers;
import dev.wick.mcp.transport.ServerContext;
import dev.wick.os.Environment;
import dev.wick.os.device.Desktop;
import dev.wick.os.device.Termux;
import dev.wick.os.file.KeptOutput;
import dev.wick.os.file.OutgoingFiles;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Sandbox;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Event;
import dev.wick.session.Session;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.agent.AskUser;
import dev.wick.tool.agent.RecallMemory;
import dev.wick.tool.agent.SaveMemory;
import dev.wick.tool.agent.SpawnSubAgent;
import dev.wick.tool.agent.Todo;
import dev.wick.tool.agent.UndoTools;
import dev.wick.tool.device.DesktopTools;
import dev.wick.tool.device.SendFile;
import dev.wick.tool.device.TermuxTools;
import dev.wick.tool.file.EditFile;
import dev.wick.tool.file.ListDir;
import dev.wick.tool.file.ReadFile;
import dev.wick.tool.file.WriteFile;
import dev.wick.tool.search.GlobFiles;
import dev.wick.tool.search.GrepFiles;
import dev.wick.tool.shell.Bash;
import dev.wick.tool.shell.Git;
import dev.wick.tool.shell.ProcessTools;
import dev.wick.tool.shell.Processes;
import dev.wick.tool.shell.ScriptTool;
import dev.wick.tool.web.HttpTool;
import dev.wick.tool.web.WebSearch;
import dev.wick.undo.Checkpoints;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Puts together a session's tools, and what they run on. */
public record ToolboxFactory(
        Environment variables, SessionSpec spec, Backends backends, Workspace workspace, Path checkpointFolder) {
    public static ServerContext forServers(
            Backends backends, Environment environment, Path workspace, Consumer<Phrase> warnings) {
        return new ServerContext(
                workspace, environment, environment.without(backends.keyVariables()), backends.secrets(), warnings);
    }

    Toolbox forSession(Session session, Optional<Sandbox> sandbox, Optional<Memory> memory) throws ConfigException {
        Settings settings = spec.settings();
        Environment environment =
                settings.forCommands(settings.forNetwork(variables)).without(backends.keyVariables());
        Consumer<Phrase> warnings = text -> session.bus().publish(Event.warning(text));
        Shell shell = new Shell(workspace.root(), environment, sandbox, workspace.encoding());
        Processes processes = new Processes(shell, settings.commandTime(), session.bus()::publish);
        Checkpoints checkpoints = new Checkpoints(workspace, environment, checkpointFolder, new UndoLog(session.bus()));
        List<Tool> tools = new ArrayList<>(builtIn(environment, processes, checkpoints));
        tools.addAll(new ProcessTools(processes).all());
        memory.ifPresent(notes -> tools.addAll(List.of(new SaveMemory(notes), new RecallMemory(notes))));
        if (Termux.isHost(environment)) {
            tools.addAll(new TermuxTools(new Termux(environment)).all());
        }
        addScripts(tools, shell, warnings);
        addSearch(tools, session, environment, warnings);
        if (ChatApp.isAnyInUse(variables)
                && !spec.has(Switch.UNATTENDED)
                && tools.stream().noneMatch(tool -> tool.spec().name().equals("send_file"))) {
            tools.add(new SendFile(workspace, OutgoingFiles.of(variables)));
        }
        return new Toolbox(
                tools,
                shell,
                processes,
                checkpoints,
                new Hooks(settings, workspace, environment, session, exported -> {
                    backends.secrets().addVariables(exported);
                    shell.export(exported);
                }),
                new Checks(settings.checks(), workspace, shell, warnings),
                new KeptOutput(environment, workspace.root()),
                new McpServers(
                        settings.mcpServers(),
                        forServers(backends, settings.forNetwork(variables), workspace.root(), warnings)),
                backends.secrets(),
                !spec.has(Switch.NO_PARALLEL),
                !spec.has(Switch.UNATTENDED));
    }

    private List<Tool> builtIn(Environment environment, Processes processes, Checkpoints checkpoints) {
        Desktop desktop = new Desktop(environment);
        return List.of(
                new ReadFile(workspace),
                new WriteFile(workspace),
                new EditFile(workspace),
                new ListDir(workspace),
                new GlobFiles(workspace, environment),
                new GrepFiles(workspace, environment),
                new Bash(processes),
                new Git(new Bash(processes)),
                new HttpTool(environment, false),
                new HttpTool(environment, true),
                new Todo(),
                new AskUser(),
                new DesktopTools.Notify(desktop),
                new DesktopTools.ClipboardGet(desktop),
                new DesktopTools.ClipboardSet(desktop),
                new UndoTools.Checkpoint(checkpoints),
                new UndoTools.Undo(checkpoints.reversals()));
    }

    /** A script that has the tool's name keeps it. */
    private void addSearch(List<Tool> tools, Session session, Environment environment, Consumer<Phrase> warnings) {
        try {
            Optional<SearchEngine> engine = SearchEngine.chosen(spec.settings(), backends, variables);
            if (engine.isPresent()
                    && tools.stream().noneMatch(tool -> tool.spec().name().equals(WebSearch.NAME))) {
                tools.add(new WebSearch(
                        environment,
                        engine.get().form(),
                        addressOf(engine.get(), session),
                        engine.get().key()));
            }
        } catch (ConfigException e) {
            warnings.accept(phrase("web_search is not offered. {0}", e.explanation()));
        }
    }

    private WebSearch.Address addressOf(SearchEngine engine, Session session) {
        return new WebSearch.Address() {
            @Override
            public String url() throws ToolException {
                try {
                    return engine.url(backends, session.conversation().addresses());
                } catch (ConfigException e) {
                    throw new ToolException(e.getMessage());
                }
            }

            @Override
            public boolean isOffered() {
                String backend = session.conversation()
                        .model()
                        .map(Event.ModelSelected::backend)
                        .orElse("");
                return SearchEngine.serves(spec.settings(), backend);
            }
        };
    }

    private void addScripts(List<Tool> tools, Shell shell, Consumer<Phrase> warnings) {
        for (Map.Entry<Path, String> file : spec.settings().scripts().entrySet()) {
            try {
                Tool script = new ScriptTool(file.getKey(), file.getValue(), shell);
                String name = script.spec().name();
                if (name.equals(SpawnSubAgent.NAME)
                        || name.startsWith(McpServers.TOOL_PREFIX)
                        || tools.stream().anyMatch(tool -> tool.spec().name().equals(name))) {
                    warnings.accept(phrase(
                            "{0} is skipped, because another tool has its name. Change its \"#@name:\" line.",
                            file.getKey()));
                    continue;
                }
                tools.add(script);
            } catch (ToolException e) {
                warnings.accept(phrase("Ignoring {0}. {1}", file.getKey(), String.valueOf(e.getMessage())));
            }
        }
    }
}
